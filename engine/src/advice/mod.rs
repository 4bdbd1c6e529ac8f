//! From an entry and what one log shows, to the advice for that log.
//!
//! ```text
//! entry + captures + facts + origin + indexes -> one diagnosis, one command
//! ```

mod condition;
mod inference;
mod install;
mod releases;

pub use condition::Condition;
pub use inference::Inference;
pub use install::{Install, Lookup};

use crate::knowledge::fill;
use crate::{
    CaptureKind, Captures, Diagnosis, Entry, Fact, Finding, Knowledge, Node, Origin, Role, System, placeholders,
    to_markdown,
};

/// What is known when advice is given. By default nothing is, as on an entry's own page.
#[derive(Clone, Copy, Default)]
pub struct Situation<'a> {
    captures: Option<&'a Captures>,
    origin: Option<&'a Origin>,
    /// `None` when there is no log.
    facts: Option<&'a [Fact]>,
    system: Option<System>,
    /// The log's other causes, whose packages go into the same command.
    others: &'a [Finding],
}

impl Situation<'_> {
    fn capture(&self, name: &str) -> Option<&str> {
        match name {
            "dependency" => self.origin.map(|origin| origin.name.as_str()),
            "dependency_version" => self.origin?.version.as_deref(),
            _ => self.captures?.get(name),
        }
    }

    /// The values of the fact whose name is `key` once it is in lower case and has only letters.
    fn facts(&self, key: &str) -> Vec<&str> {
        let is_named = |fact: &&Fact| {
            fact.name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).eq(key.chars())
        };
        self.facts.into_iter().flatten().filter(is_named).map(|fact| fact.value.as_str()).collect()
    }
}

impl Diagnosis {
    /// Works out each finding's entry, title and advice. A scan does this; do it again after changing `system`, or
    /// once more of the knowledge base has arrived.
    pub fn advise(&mut self, knowledge: &Knowledge) {
        inference::infer(self, knowledge);
        self.fill_in(knowledge);
    }

    pub(crate) fn fill_in(&mut self, knowledge: &Knowledge) {
        for index in 0..self.findings.len() {
            if let Some(entry) = self.findings[index].entry.as_ref().and_then(|id| knowledge.entry(id)) {
                let situation = self.situation(index);
                let title = fill(&entry.title, |name| situation.capture(name));
                let advice = to_markdown(&knowledge.advice(entry, situation));
                (self.findings[index].title, self.findings[index].advice) = (title, advice);
            }
        }
    }

    /// The advice of the finding at `index`, as a tree.
    pub fn advice(&self, knowledge: &Knowledge, index: usize) -> Vec<Node> {
        let entry = self.findings[index].entry.as_ref().and_then(|id| knowledge.entry(id));
        entry.map(|entry| knowledge.advice(entry, self.situation(index))).unwrap_or_default()
    }

    fn situation(&self, index: usize) -> Situation<'_> {
        let (finding, causes) = (&self.findings[index], self.with_role(Role::Cause).count());
        Situation {
            captures: Some(&finding.captures),
            origin: finding.origin.as_ref(),
            facts: Some(&self.environment),
            system: self.system,
            others: self.findings.get(1..causes).filter(|_| index == 0).unwrap_or_default(),
        }
    }
}

impl Knowledge {
    /// An entry's summary and sections. A branch that the situation rules out is dropped, and one that it proves leads.
    pub fn advice(&self, entry: &Entry, situation: Situation) -> Vec<Node> {
        let filler = Filler { knowledge: self, entry, situation };
        let nodes = entry.article.get().advice();
        let sections =
            nodes.chunk_by(|_, next| !matches!(next, Node::Heading(_))).map(|section| filler.branches(section));
        sections.filter(|section| !matches!(section[..], [Node::Heading(_)])).flatten().collect()
    }
}

struct Filler<'a> {
    knowledge: &'a Knowledge,
    entry: &'a Entry,
    situation: Situation<'a>,
}

impl Filler<'_> {
    fn branches(&self, nodes: &[Node]) -> Vec<Node> {
        let truth = |node: &Node| match node {
            Node::When(condition, _) => condition.holds(&self.situation),
            _ => None,
        };
        let mut kept: Vec<&Node> = nodes.iter().filter(|node| truth(node) != Some(false)).collect();
        kept.sort_by_key(|node| (!matches!(node, Node::Heading(_)), truth(node) != Some(true)));
        kept.into_iter().flat_map(|node| self.node(node)).collect()
    }

    /// Fills in text that may be pasted into a shell.
    fn command(&self, template: &str) -> String {
        fill(template, |name| {
            let kind = self.entry.article.get().captures.get(name).copied().unwrap_or(CaptureKind::of_name(name));
            self.situation.capture(name).filter(|value| kind.admits(value))
        })
    }

    fn node(&self, node: &Node) -> Vec<Node> {
        let (inner, text) = (self.branches(node.children()), |text| fill(text, |name| self.situation.capture(name)));
        vec![match node {
            Node::When(..) => return inner,
            Node::List { .. } if inner.is_empty() => return inner,
            Node::Text(template) => Node::Text(text(template)),
            // Code that is nothing but a capture quotes the log; it is no command of ours.
            Node::Code(template)
                if placeholders(template).any(|(_, name)| name.len() + "{{}}".len() == template.len()) =>
            {
                Node::Code(text(template))
            }
            Node::Code(template) => Node::Code(self.command(template)),
            Node::CodeBlock { language, text } => {
                Node::CodeBlock { language: language.clone(), text: self.command(text) }
            }
            Node::Strong(_) => Node::Strong(inner),
            Node::Emphasis(_) => Node::Emphasis(inner),
            Node::Link { url, .. } => Node::Link { url: url.clone(), label: inner },
            Node::Paragraph(_) => Node::Paragraph(inner),
            Node::List { start, .. } => Node::List { start: *start, items: inner },
            Node::Item(_) => Node::Item(inner),
            Node::Table(_) => Node::Table(inner),
            Node::Row(_) => Node::Row(inner),
            Node::Lookup(lookup) => {
                return Vec::from_iter(lookup.answer(self.knowledge, &self.situation).map(Node::Install));
            }
            Node::Heading(_) | Node::Install(_) => node.clone(),
        }]
    }
}
