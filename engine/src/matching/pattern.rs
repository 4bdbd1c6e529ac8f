//! The one regex configuration, used by the checker, the terminal and the browser alike.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use regex_automata::{Anchored, Input};
use regex_syntax::hir::{Capture, Class, ClassBytes, ClassBytesRange, Hir, HirKind, Look, Repetition};
use serde::{Deserialize, Serialize};

use super::literals;
use super::regex::Regex;

/// A match holds at most this many line breaks.
pub(crate) const MAX_BREAKS: usize = 7;
const MAX_SOURCE_BYTES: usize = 2000;
/// The group that marks the evidence.
const AT: &str = "at";

/// Why a pattern cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum PatternError {
    #[error("it is not a valid regex: {0}")]
    Syntax(String),
    #[error("it is too large; shorten it, or replace counted repeats such as `{{0,500}}` with `*?`")]
    TooLarge,
    #[error("it has no usable literal; every alternative needs at least 4 fixed characters in a row")]
    NoLiteral,
}

/// A regex over cleaned log text. It is compiled when it is first needed, which for most logs is never.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pattern {
    source: String,
    pub(super) wraps: bool,
    starts_line: bool,
    /// Every match starts with one of `literals`, or after the line break that that starts with.
    literals_lead: bool,
    breaks: u8,
    literal_bytes: u32,
    literals: Texts,
    /// More text that every match holds. Looking for it costs far less than compiling and running the regex.
    words: Texts,
    #[serde(skip)]
    regex: OnceLock<Option<Arc<Regex>>>,
}

/// Byte strings in one allocation, since thousands of patterns are loaded at each start. Each follows its length.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Texts(#[serde(with = "serde_bytes")] Vec<u8>);

impl Texts {
    fn new(texts: &[Vec<u8>]) -> Self {
        let cut = texts.iter().map(|text| &text[..text.len().min(usize::from(u8::MAX))]);
        Self(cut.flat_map(|text| [text.len() as u8].into_iter().chain(text.iter().copied())).collect())
    }

    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let length = *rest.split_off_first()?;
            rest.split_off(..usize::from(length))
        })
    }
}

pub(crate) struct Found {
    pub span: Range<usize>,
    /// The part that states the failure.
    pub at: Range<usize>,
}

impl Pattern {
    /// A pattern as entries use it: each space also matches a line break.
    pub fn new(source: &str) -> Result<Self, PatternError> {
        Self::parse(source, true)
    }

    /// A pattern whose spaces are only spaces. It is cheaper, since it looks at one line unless it holds `\n`.
    pub fn unwrapped(source: &str) -> Result<Self, PatternError> {
        Self::parse(source, false)
    }

    fn parse(source: &str, wraps: bool) -> Result<Self, PatternError> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(PatternError::TooLarge);
        }
        let hir = parse(source)?;
        let (required, lead) = literals::required(&hir);
        let starts_line = hir.properties().look_set_prefix().contains(Look::StartLF);
        Ok(Self {
            source: source.to_owned(),
            wraps,
            starts_line,
            literals_lead: lead && required.iter().all(|literal| literal.starts_with(b"\n") == starts_line),
            breaks: most_breaks(&adapt(&hir, wraps)) as u8,
            literal_bytes: literals::fixed_bytes(&hir),
            words: Texts::new(&literals::other_words(&hir, &required)),
            literals: Texts::new(&required),
            regex: OnceLock::new(),
        })
    }

    /// Refuses a pattern that the prefilter could not find.
    pub fn searchable(self) -> Result<Self, PatternError> {
        if self.literals.0.is_empty() { Err(PatternError::NoLiteral) } else { Ok(self) }
    }

    /// Compiles the pattern now. One that fails here matches nothing.
    pub fn compile(&self) -> Result<(), PatternError> {
        self.regex().map(drop).ok_or(PatternError::TooLarge)
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// How many bytes of fixed text every match holds.
    pub fn literal_bytes(&self) -> u32 {
        self.literal_bytes
    }

    /// Whether one of its literals is so short that a scan must test every byte of the log for it.
    pub fn slows_every_scan(&self) -> bool {
        self.literals.iter().any(|literal| literal.len() == literals::MIN_BYTES)
    }

    pub fn capture_names(&self) -> Vec<&str> {
        let names = self.regex().into_iter().flat_map(|regex| regex.groups().all_names());
        names.filter_map(|(_, _, name)| name).filter(|&name| name != AT).collect()
    }

    /// Whether the pattern matches text that has been through [`crate::clean_text`].
    pub fn is_match(&self, cleaned: &str) -> bool {
        self.find(cleaned.as_bytes(), 0..cleaned.len()).is_some()
    }

    /// False when the text cannot hold a match, which is far cheaper to tell than compiling the regex, though
    /// not than running it.
    /// The line break before the text counts as part of it, and no other stands for a space.
    pub(crate) fn may_match(&self, text: &[u8], within: Range<usize>) -> bool {
        let text = &text[within.start.saturating_sub(1)..within.end];
        self.wraps || self.regex.get().is_some() || self.has_literal(text)
    }

    fn has_literal(&self, text: &[u8]) -> bool {
        self.literals.0.is_empty() || self.literals.iter().any(|literal| holds(text, literal))
    }

    /// Each match in a short text, with its groups.
    pub(crate) fn all_matches<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = (Range<usize>, crate::Captures)> {
        let flat: Vec<u8> = text.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).collect();
        let is_possible = self.starts_line || self.has_literal(&flat) || self.has_literal(text);
        let mut from = if is_possible { 0 } else { text.len() };
        std::iter::from_fn(move || {
            let (span, mut captures) =
                (self.find(text, Some(from..text.len()).filter(|rest| !rest.is_empty())?)?, Default::default());
            from = span.end.max(from + 1);
            Some((self.capture(text, span, &mut captures).span, captures))
        })
    }

    /// Matches where any of `patterns`, which are signals', does.
    pub(crate) fn any_of(patterns: &[&Self]) -> Option<Self> {
        let hirs: Vec<Hir> = patterns.iter().map(|pattern| parse(&pattern.source).ok()).collect::<Option<_>>()?;
        let breaks = patterns.iter().map(|pattern| pattern.breaks).max()?;
        let regex = Some(Arc::new(Regex::new(&adapt(&Hir::alternation(hirs), false))?)).into();
        Some(Self { breaks, regex, ..Self::unwrapped("").ok()? })
    }

    /// Whether the pattern matches from the very start of `line`.
    pub(crate) fn starts(&self, text: &[u8], line: Range<usize>) -> bool {
        self.may_match(text, line.clone()) && self.matches_from(text, line)
    }

    /// Where a match starts, if it is one whose literal starts at `offset` and that tells.
    pub(super) fn start_by_literal(&self, offset: usize) -> Option<usize> {
        self.literals_lead.then_some(offset + usize::from(self.starts_line))
    }

    /// The same as [`Self::starts`], where a literal is known to be.
    pub(super) fn may_start(&self, text: &[u8], within: Range<usize>) -> bool {
        (self.regex.get().is_some() || self.has_its_words(&text[within.clone()])) && self.matches_from(text, within)
    }

    fn matches_from(&self, text: &[u8], within: Range<usize>) -> bool {
        let input = Input::new(text).span(within).anchored(Anchored::Yes).earliest(true);
        self.regex().is_some_and(|regex| regex.end(&input).is_some())
    }

    pub(crate) fn is_in(&self, text: &[u8], within: Range<usize>) -> bool {
        self.regex().is_some_and(|regex| regex.end(&Input::new(text).span(within).earliest(true)).is_some())
    }

    pub(super) fn literals(&self) -> impl Iterator<Item = &[u8]> {
        self.literals.iter()
    }

    pub(super) fn has_its_words(&self, text: &[u8]) -> bool {
        self.words.iter().all(|word| holds(text, word))
    }

    pub(crate) fn breaks(&self) -> usize {
        usize::from(self.breaks)
    }

    pub(crate) fn find(&self, text: &[u8], within: Range<usize>) -> Option<Range<usize>> {
        let (regex, input) = (self.regex()?, Input::new(text));
        if !self.starts_line {
            return regex.find(&input.span(within), || self.hir());
        }
        // An anchored search gives up on a line at its first wrong byte.
        let later_starts = memchr::memchr_iter(b'\n', &text[within.start..within.end.max(within.start + 1) - 1])
            .map(|at| within.start + at + 1);
        let from = |start| regex.find(&input.clone().span(start..within.end).anchored(Anchored::Yes), || self.hir());
        [within.start].into_iter().chain(later_starts).find_map(from)
    }

    /// Adds the groups of a match that [`Self::find`] gave to `captures`.
    pub(crate) fn capture(&self, text: &[u8], span: Range<usize>, captures: &mut crate::Captures) -> Found {
        let mut at = span.clone();
        let regex = self.regex().filter(|regex| regex.groups().all_group_len() > 1);
        if let Some(groups) = regex.and_then(|regex| regex.captures(text, span.clone())) {
            for (_, index, name) in groups.group_info().all_names() {
                match (name, groups.get_group(index).filter(|group| !group.is_empty())) {
                    (Some(AT), Some(group)) => at = group.range(),
                    (Some(name), Some(group)) => captures.insert(name, &text[group.range()]),
                    _ => {}
                }
            }
        }
        Found { span, at }
    }

    fn regex(&self) -> Option<&Regex> {
        self.regex.get_or_init(|| Regex::new(&self.hir()?).map(Arc::new)).as_deref()
    }

    fn hir(&self) -> Option<Hir> {
        Some(adapt(&parse(&self.source).ok()?, self.wraps))
    }
}

fn syntax(source: &str) -> Result<Hir, PatternError> {
    let mut parser =
        regex_syntax::ParserBuilder::new().unicode(false).utf8(false).multi_line(true).nest_limit(40).build();
    parser.parse(source).map_err(|error| {
        PatternError::Syntax(match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })
    })
}

/// Quotes and spaces are normalised as they are in the log, so a message can be pasted into a pattern.
fn parse(source: &str) -> Result<Hir, PatternError> {
    let mut plain = source.replace(['`', '\u{2018}', '\u{2019}'], "'").replace(['\u{201c}', '\u{201d}'], "\"");
    while plain.contains("  ") {
        plain = plain.replace("  ", " ");
    }
    syntax(&plain)
}

/// Lets spaces match line breaks if `wraps`, and drops the groups that have no name.
fn adapt(hir: &Hir, wraps: bool) -> Hir {
    let each = |parts: &[Hir]| parts.iter().map(|part| adapt(part, wraps)).collect();
    match hir.kind() {
        HirKind::Literal(literal) if wraps => {
            let gap = ClassBytes::new([b'\n', b' '].map(|byte| ClassBytesRange::new(byte, byte)));
            let words = literal.0.split(|&byte| byte == b' ');
            Hir::concat(
                words.flat_map(|word| [Hir::class(Class::Bytes(gap.clone())), Hir::literal(word)]).skip(1).collect(),
            )
        }
        HirKind::Repetition(repeat) => {
            Hir::repetition(Repetition { sub: Box::new(adapt(&repeat.sub, wraps)), ..repeat.clone() })
        }
        HirKind::Capture(group) if group.name.is_none() => adapt(&group.sub, wraps),
        HirKind::Capture(group) => Hir::capture(Capture { sub: Box::new(adapt(&group.sub, wraps)), ..group.clone() }),
        HirKind::Concat(parts) => Hir::concat(each(parts)),
        HirKind::Alternation(parts) => Hir::alternation(each(parts)),
        _ => hir.clone(),
    }
}

fn most_breaks(hir: &Hir) -> usize {
    let breaks = match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => 0,
        HirKind::Literal(literal) => memchr::memchr_iter(b'\n', &literal.0).count(),
        HirKind::Class(Class::Bytes(class)) => {
            usize::from(class.iter().any(|r| (r.start()..=r.end()).contains(&b'\n')))
        }
        HirKind::Class(Class::Unicode(class)) => {
            usize::from(class.iter().any(|r| (r.start()..=r.end()).contains(&'\n')))
        }
        HirKind::Repetition(repeat) => most_breaks(&repeat.sub).saturating_mul(repeat.max.unwrap_or(u32::MAX) as usize),
        HirKind::Capture(group) => most_breaks(&group.sub),
        HirKind::Concat(parts) => parts.iter().map(most_breaks).sum(),
        HirKind::Alternation(parts) => parts.iter().map(most_breaks).max().unwrap_or(0),
    };
    breaks.min(MAX_BREAKS)
}

/// In a line or two, building a substring searcher would cost more than the search.
fn holds(text: &[u8], literal: &[u8]) -> bool {
    literal.first().is_none_or(|&first| memchr::memchr_iter(first, text).any(|at| text[at..].starts_with(literal)))
}
