//! `regex-automata`'s engines, each built when it is first needed. Most patterns that pass the prefilter do not match,
//! and need only the forward automaton. The all-purpose `meta::Regex` builds them all, and is larger in the page.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures, backtrack::BoundedBacktracker, pikevm::PikeVM};
use regex_automata::util::captures::{Captures, GroupInfo};
use regex_automata::util::pool::Pool;
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::hir::Hir;

const MAX_COMPILED_BYTES: usize = 256 * 1024;
const NEVER_GIVES_UP: &str = "a lazy DFA with no quit bytes and no limit on clearing its cache cannot fail";

#[derive(Debug)]
pub(super) struct Regex {
    hir: Hir,
    forward: Automaton,
    reverse: OnceLock<Automaton>,
}

#[derive(Debug)]
struct Automaton {
    dfa: DFA,
    caches: Pool<Option<Cache>>,
}

impl Automaton {
    fn new(hir: &Hir, nfa: thompson::Config, kind: MatchKind) -> Option<Self> {
        let nfa = thompson::Compiler::new().configure(nfa.utf8(false)).build_from_hir(hir).ok()?;
        let config = DFA::config().match_kind(kind).skip_cache_capacity_check(true);
        Some(Self { dfa: DFA::builder().configure(config).build_from_nfa(nfa).ok()?, caches: Pool::new(|| None) })
    }

    fn run<T>(&self, search: impl FnOnce(&DFA, &mut Cache) -> T) -> T {
        search(&self.dfa, self.caches.get().get_or_insert_with(|| self.dfa.create_cache()))
    }
}

impl Regex {
    /// `None` if it is too large.
    pub fn new(hir: Hir) -> Option<Self> {
        let nfa = thompson::Config::new().nfa_size_limit(Some(MAX_COMPILED_BYTES));
        Some(Self { forward: Automaton::new(&hir, nfa, MatchKind::LeftmostFirst)?, reverse: OnceLock::new(), hir })
    }

    pub fn groups(&self) -> &GroupInfo {
        self.forward.dfa.get_nfa().group_info()
    }

    pub fn find(&self, input: &Input) -> Option<Range<usize>> {
        let end = self.forward.run(|dfa, cache| dfa.try_search_fwd(cache, input)).expect(NEVER_GIVES_UP)?.offset();
        if input.get_anchored().is_anchored() {
            return Some(input.start()..end);
        }
        let nfa = thompson::Config::new().reverse(true).which_captures(WhichCaptures::None);
        let build = || Automaton::new(&self.hir, nfa, MatchKind::All).expect("the forward automaton was built");
        let back = input.clone().span(input.start()..end).anchored(Anchored::Yes);
        let start = self.reverse.get_or_init(build).run(|dfa, cache| dfa.try_search_rev(cache, &back));
        Some(start.expect(NEVER_GIVES_UP)?.offset()..end)
    }

    /// The groups of a match that [`Self::find`] gave. Backtracking is faster, but takes only a short text.
    pub fn captures(&self, text: &[u8], span: Range<usize>) -> Option<Captures> {
        let (nfa, input) = (self.forward.dfa.get_nfa(), Input::new(text).span(span).anchored(Anchored::Yes));
        let (backtracker, mut groups) =
            (BoundedBacktracker::new_from_nfa(nfa.clone()).ok()?, Captures::all(self.groups().clone()));
        if backtracker.try_search(&mut backtracker.create_cache(), &input, &mut groups).is_err() {
            let pike = PikeVM::new_from_nfa(nfa.clone()).ok()?;
            pike.search(&mut pike.create_cache(), &input, &mut groups);
        }
        Some(groups)
    }
}
