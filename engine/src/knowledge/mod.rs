//! The compiled knowledge base.

mod captures;
mod entry;
mod indexes;
mod packages;
mod packed;
mod prose;
mod shards;
mod signal;

use std::borrow::Cow;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

pub(crate) use captures::fill;
pub use captures::{CaptureKind, Captures, placeholders};
pub use entry::{Article, Basis, Entry, Example, Release, Role, Section};
pub use indexes::Indexes;
pub use packages::{NameKind, Package, System};
pub use packed::Packed;
pub use prose::{Node, code_span, escape_markdown, fenced, plain_text, to_markdown};
pub use signal::{Kind, Sign, Signal};

use crate::matching::{Prefilter, Probe, ProbeId, Purpose};
use crate::order::sort_by_key;
use crate::search::Index;

/// Entries, the signals that locate unexplained errors, and the table of package names.
#[derive(Default, Serialize, Deserialize)]
pub struct Knowledge {
    entries: Vec<Entry>,
    signals: Vec<Signal>,
    packages: Packed<Vec<Package>>,
    index: Option<Packed<Index>>,
    #[serde(skip)]
    indexes: Indexes,
    #[serde(skip)]
    late_index: OnceLock<Index>,
    #[serde(skip)]
    probes: OnceLock<Vec<ProbeId>>,
    #[serde(skip)]
    prefilter: OnceLock<Prefilter>,
}

/// What a rule belongs to.
#[derive(Clone, Copy)]
pub(crate) enum Owner<'k> {
    Entry(&'k Entry),
    Signal(&'k Signal),
}

impl Knowledge {
    pub fn new(mut entries: Vec<Entry>, signals: Vec<Signal>, packages: Vec<Package>) -> Self {
        sort_by_key(&mut entries, |entry| entry.id.clone());
        Self { entries, signals, packages: Packed::new(packages), ..Self::default() }
    }

    /// Loads what [`Self::to_bytes`] of the same version wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, postcard::Error> {
        Self::load(bytes, |part| part.to_vec().into())
    }

    /// The same, leaving the articles where they lie, which is most of the bytes.
    pub fn from_static(bytes: &'static [u8]) -> Result<Self, postcard::Error> {
        Self::load(bytes, Cow::Borrowed)
    }

    /// The knowledge base with its search index, in a form that loads with no parsing or indexing.
    pub fn to_bytes(&self) -> Vec<u8> {
        let index = Packed::encoding(self.index());
        let articles = self.entries.iter().map(|entry| &entry.article.bytes);
        let parts = [&self.packages.bytes, &index.bytes].into_iter().chain(articles);
        [self.to_core(), packed::encode(&parts.map(|part| serde_bytes::Bytes::new(part)).collect::<Vec<_>>())].concat()
    }

    fn load<'a>(bytes: &'a [u8], keep: impl Fn(&'a [u8]) -> Cow<'static, [u8]>) -> Result<Self, postcard::Error> {
        let (mut knowledge, rest): (Self, _) = postcard::take_from_bytes(bytes)?;
        let parts: Vec<&[u8]> = if rest.is_empty() { Vec::new() } else { postcard::from_bytes(rest)? };
        if let [packages, index, articles @ ..] = &parts[..] {
            (knowledge.packages, knowledge.index) =
                (Packed::of_bytes(keep(packages)), Some(Packed::of_bytes(keep(index))));
            let entries = knowledge.entries.iter_mut().zip(articles);
            entries.for_each(|(entry, article)| entry.article = Packed::of_bytes(keep(article)));
        }
        Ok(knowledge)
    }

    /// The generated indexes are no part of [`Self::to_bytes`], so that a program can leave them where they lie.
    #[must_use]
    pub fn with_indexes(self, indexes: Indexes) -> Self {
        Self { indexes, ..self }
    }

    pub fn indexes(&self) -> &Indexes {
        &self.indexes
    }

    /// Sorted by id.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry with this id or former id.
    pub fn entry(&self, id: &str) -> Option<&Entry> {
        let current = self.entries.binary_search_by(|entry| entry.id.as_str().cmp(id));
        let renamed = || self.entries.iter().find(|entry| entry.aliases.iter().any(|alias| alias == id));
        current.ok().map(|index| &self.entries[index]).or_else(renamed)
    }

    pub fn signals(&self) -> &[Signal] {
        &self.signals
    }

    /// Each with its position among the owners.
    pub(crate) fn signals_of(&self, sign: Sign) -> impl Iterator<Item = (usize, &Signal)> + Clone {
        (self.entries.len()..).zip(&self.signals).filter(move |(_, signal)| signal.sign == sign)
    }

    pub fn packages(&self) -> &[Package] {
        self.packages.get()
    }

    pub(crate) fn index(&self) -> &Index {
        self.index.as_ref().map_or_else(|| self.late_index.get_or_init(|| Index::new(self)), Packed::get)
    }

    pub(crate) fn owner(&self, index: usize) -> Owner<'_> {
        self.entries.get(index).map_or_else(|| Owner::Signal(&self.signals[index - self.entries.len()]), Owner::Entry)
    }

    /// The patterns that are sought in a whole log, in the order of their owners.
    pub(crate) fn probes(&self) -> &[ProbeId] {
        self.probes.get_or_init(|| {
            (0..self.entries.len() + self.signals.len())
                .flat_map(|owner| ProbeId::all(owner, self.owner(owner)))
                .collect()
        })
    }

    pub(crate) fn probe(&self, index: usize) -> Probe<'_> {
        let id = self.probes()[index];
        id.resolve(self.owner(id.owner))
    }

    /// The probes of a rule's `requires`, `given` and `unless`.
    pub(crate) fn conditions(&self, owner: usize) -> impl Iterator<Item = (usize, Purpose)> {
        let probes = self.probes();
        let own = (probes.partition_point(|probe| probe.owner < owner)..probes.len())
            .take_while(move |&at| probes[at].owner == owner);
        own.map(|at| (at, probes[at].purpose)).filter(|&(_, purpose)| purpose != Purpose::Match)
    }

    pub(crate) fn prefilter(&self) -> &Prefilter {
        self.prefilter.get_or_init(|| Prefilter::new((0..self.probes().len()).map(|index| self.probe(index).pattern)))
    }
}
