//! Which message comes first.

use std::cmp::Reverse;

use super::Reason;
use super::message::{Fate, Message};
use crate::{Kind, Knowledge, Owner, Role};

/// The greatest leads. Each field decides only where those above it are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// A trailer only passes on the error that lies inside it.
    is_innermost: bool,
    /// An entry or its wording marks it as an error that stops builds, and nothing says that this one got past it.
    is_credible: bool,
    /// It is more than merely the last line before a failure.
    is_stated: bool,
    fate: Fate,
    /// What tests print on the way, failures of other programs included, counts for less than their result.
    is_check: bool,
    /// Once a run has failed, what follows is most often fallout.
    failures_before: Reverse<u32>,
    /// An entry vouches that its message is a real failure, so that counts as a diagnostic.
    kind: Kind,
    /// Later errors are often the fallout of the first.
    is_earlier: Reverse<u64>,
    is_explained: bool,
}

impl Rank {
    pub fn of(message: &Message, knowledge: &Knowledge) -> Self {
        let is_explained = matches!(message.owner(knowledge), Owner::Entry(_));
        let is_vouched = is_explained && !message.key.is_noise;
        Self {
            is_innermost: message.role(knowledge) == Role::Cause,
            is_credible: message.fate >= Fate::Open && (is_vouched || message.kind >= Kind::Stop),
            is_stated: message.kind > Kind::LastWords,
            fate: message.fate,
            is_check: message.kind == Kind::Check,
            failures_before: Reverse(message.failures_before),
            kind: if is_vouched { message.kind.max(Kind::Diagnostic) } else { message.kind },
            is_earlier: Reverse(message.position),
            is_explained,
        }
    }

    pub fn is_rival_of(self, lead: Self) -> bool {
        (self.fate, self.kind) == (lead.fate, lead.kind) && !lead.is_explained
    }

    pub fn reasons(self) -> Vec<Reason> {
        let fate = match self.fate {
            Fate::Fatal => ("the run failed or ended soon after it", true),
            Fate::Open => ("the run went on long after it", false),
            Fate::Outlived => ("another tool started after it", false),
            Fate::Recovered => ("it was a probe, or the build went on after it", false),
            Fate::Survived => ("its step or tool succeeded, or the good log has it too", false),
        };
        let kind = match self.kind {
            Kind::Check => ("a test or a linter reported it", true),
            Kind::Diagnostic => ("it states what a tool refused", true),
            Kind::Stop => ("a program gave up with it", true),
            Kind::Remark => ("it calls itself an error", true),
            Kind::Suspect | Kind::Faint => ("it only reads like an error", false),
            Kind::LastWords => ("it is merely the last line before the failure", false),
        };
        let stated =
            if self.is_innermost { vec![fate, kind] } else { vec![("it does not state a cause", false), fate] };
        let reasons = stated.into_iter().chain(self.is_explained.then_some(("an entry explains it", true)));
        reasons
            .map(|(reason, is_for)| Reason { reason: reason.to_owned(), points: if is_for { 1 } else { -1 } })
            .collect()
    }
}
