//! `regex-automata`'s engines, each built when it is first needed. Most patterns that pass the prefilter do not match,
//! and need only the forward automaton. The all-purpose `meta::Regex` builds them all, and is larger in the page.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures, backtrack::BoundedBacktracker};
use regex_automata::util::captures::{Captures, GroupInfo};
use regex_automata::util::pool::Pool;
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::hir::Hir;

const MAX_COMPILED_BYTES: usize = 256 * 1024;
/// A bit for each state and each byte of a match, so this is enough for the largest pattern on its longest window.
const MAX_BACKTRACKING_BYTES: usize = 32 << 20;
const NEVER_GIVES_UP: &str = "a lazy DFA with no quit bytes and no limit on clearing its cache cannot fail";

#[derive(Debug)]
pub(super) struct Regex {
    forward: Automaton,
    reverse: OnceLock<Automaton>,
    backtracker: OnceLock<Option<BoundedBacktracker>>,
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
    pub fn new(hir: &Hir) -> Option<Self> {
        let nfa = thompson::Config::new().nfa_size_limit(Some(MAX_COMPILED_BYTES));
        Some(Self {
            forward: Automaton::new(hir, nfa, MatchKind::LeftmostFirst)?,
            reverse: OnceLock::new(),
            backtracker: OnceLock::new(),
        })
    }

    pub fn groups(&self) -> &GroupInfo {
        self.forward.dfa.get_nfa().group_info()
    }

    pub fn end(&self, input: &Input) -> Option<usize> {
        Some(self.forward.run(|dfa, cache| dfa.try_search_fwd(cache, input)).expect(NEVER_GIVES_UP)?.offset())
    }

    /// `hir` gives the pattern again, which takes too much memory to keep.
    pub fn find(&self, input: &Input, hir: impl FnOnce() -> Option<Hir>) -> Option<Range<usize>> {
        let end = self.end(input)?;
        if input.get_anchored().is_anchored() {
            return Some(input.start()..end);
        }
        let nfa = thompson::Config::new().reverse(true).which_captures(WhichCaptures::None);
        let build = || {
            hir().and_then(|hir| Automaton::new(&hir, nfa, MatchKind::All)).expect("the forward automaton was built")
        };
        let back = input.clone().span(input.start()..end).anchored(Anchored::Yes);
        let start = self.reverse.get_or_init(build).run(|dfa, cache| dfa.try_search_rev(cache, &back));
        Some(start.expect(NEVER_GIVES_UP)?.offset()..end)
    }

    /// The groups of a match that [`Self::find`] gave.
    pub fn captures(&self, text: &[u8], span: Range<usize>) -> Option<Captures> {
        let build = || {
            let config = BoundedBacktracker::config().visited_capacity(MAX_BACKTRACKING_BYTES);
            BoundedBacktracker::builder().configure(config).build_from_nfa(self.forward.dfa.get_nfa().clone()).ok()
        };
        let (backtracker, mut groups) =
            (self.backtracker.get_or_init(build).as_ref()?, Captures::all(self.groups().clone()));
        let input = Input::new(text).span(span).anchored(Anchored::Yes);
        backtracker.try_search(&mut backtracker.create_cache(), &input, &mut groups).ok().map(|()| groups)
    }
}
