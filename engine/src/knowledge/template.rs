//! Puts what a log said into an entry's prose, without letting it change a command.

use super::captures::fill;
use super::{CaptureKind, Captures, Entry, Install, Knowledge, Lookup, Node, System, placeholders};

impl Knowledge {
    /// An entry's summary and sections for one finding, or with blanks when the captures are empty.
    pub fn advice(&self, entry: &Entry, captures: &Captures, system: Option<System>) -> Vec<Node> {
        Filler { knowledge: self, entry, captures, system }.fill(&entry.article.get().advice())
    }
}

struct Filler<'a> {
    knowledge: &'a Knowledge,
    entry: &'a Entry,
    captures: &'a Captures,
    system: Option<System>,
}

impl Filler<'_> {
    fn fill(&self, nodes: &[Node]) -> Vec<Node> {
        nodes.iter().map(|node| self.node(node)).collect()
    }

    /// Fills in text that may be pasted into a shell.
    fn command(&self, template: &str) -> String {
        fill(template, |name| {
            let declared = self.entry.article.get().captures.get(name).copied();
            self.captures.get(name).filter(|value| declared.unwrap_or(CaptureKind::of_name(name)).admits(value))
        })
    }

    fn node(&self, node: &Node) -> Node {
        let inner = self.fill(node.children());
        match node {
            Node::Text(text) => Node::Text(self.captures.fill_text(text)),
            // Code that is nothing but a capture quotes the log; it is no command of ours.
            Node::Code(text) if placeholders(text).any(|(_, name)| name.len() + "{{}}".len() == text.len()) => {
                Node::Code(self.captures.fill_text(text))
            }
            Node::Code(text) => Node::Code(self.command(text)),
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
            Node::Lookup(lookup) => self.install(lookup).map_or_else(|| node.clone(), Node::Install),
            Node::Heading(_) | Node::Install(_) => node.clone(),
        }
    }

    fn install(&self, lookup: &Lookup) -> Option<Install> {
        let packages = self.knowledge.packages();
        let mut install = match lookup {
            Lookup::Package(id) => Install::of_package(packages.iter().find(|package| package.id == *id)?),
            Lookup::Captured(kind) => {
                Install::of_name(packages, *kind, &self.command(&["{{", kind.key(), "}}"].concat()))
            }
        };
        install.commands.sort_by_key(|(system, _)| Some(*system) != self.system);
        Some(install)
    }
}
