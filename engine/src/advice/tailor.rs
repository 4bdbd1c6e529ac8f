//! Chooses an entry's branches for one situation, and fills in its blanks.

use super::Situation;
use crate::knowledge::fill;
use crate::order::sort_by_key;
use crate::{CaptureKind, Entry, Knowledge, Node, Sign, placeholders};

impl Knowledge {
    /// An entry's summary and sections. A branch that the situation rules out is dropped, and one that it proves leads.
    pub fn advice(&self, entry: &Entry, situation: Situation) -> Vec<Node> {
        let tailor = Tailor { knowledge: self, entry, situation };
        let nodes = entry.article.get().advice();
        let sections = nodes.chunk_by(|_, next| !matches!(next, Node::Heading(_))).map(|nodes| tailor.section(nodes));
        sections.filter(|section| !matches!(section[..], [Node::Heading(_)])).flatten().collect()
    }
}

struct Tailor<'a> {
    knowledge: &'a Knowledge,
    entry: &'a Entry,
    situation: Situation<'a>,
}

impl Tailor<'_> {
    /// A Fix that foresaw no such log is shown whole, which is better than none.
    fn section(&self, nodes: &[Node]) -> Vec<Node> {
        match &self.branches(nodes)[..] {
            [Node::Heading(heading)] if heading == "Fix" => nodes.iter().flat_map(|node| self.node(node)).collect(),
            tailored => tailored.to_vec(),
        }
    }

    fn branches(&self, nodes: &[Node]) -> Vec<Node> {
        let truth = |node: &Node| match node {
            Node::When(condition, _) => condition.holds(&self.situation),
            _ => None,
        };
        let mut kept: Vec<&Node> = nodes.iter().filter(|node| truth(node) != Some(false)).collect();
        sort_by_key(&mut kept, |node| (!matches!(node, Node::Heading(_)), truth(node) != Some(true)));
        kept.into_iter().flat_map(|node| self.node(node)).collect()
    }

    /// Fills in text that may be pasted into a shell.
    fn command(&self, template: &str) -> String {
        fill(template, |name| {
            let kind = self.entry.article.get().captures.get(name).copied().unwrap_or(CaptureKind::of_name(name));
            match (name, self.situation.capture(name)) {
                ("update", None) => self.update_command(),
                ("pypi_package", None) => self.pypi_package(),
                (_, value) => value.filter(|value| kind.admits(value)).map(str::to_owned),
            }
        })
    }

    /// How the tool that fetched the failing dependency moves to a newer release of it.
    fn update_command(&self) -> Option<String> {
        let tool = &self.situation.origin()?.tool;
        let mut signals = self.knowledge.signals_of(Sign::Origin).filter(|(_, signal)| signal.tool == *tool);
        let template = signals.find_map(|(_, signal)| signal.value.as_ref())?;
        Some(self.command(&template.replace("{{update}}", "")))
    }

    /// The project that has the captured `module`.
    fn pypi_package(&self) -> Option<String> {
        let module = self.situation.capture("module")?;
        let top = module.split('.').next().filter(|top| CaptureKind::Package.admits(top))?;
        let known = [module, top].into_iter().find_map(|name| self.knowledge.indexes().find("python", name));
        Some(known.unwrap_or(top).to_owned())
    }

    fn node(&self, node: &Node) -> Vec<Node> {
        let (inner, text) = (self.branches(node.children()), |text| fill(text, |name| self.situation.words(name)));
        let is_quotation = |code: &str| {
            let is_whole = |name: &str| name.len() + "{{}}".len() == code.len();
            placeholders(code).any(|(_, name)| is_whole(name) && self.situation.capture(name).is_some())
        };
        vec![match node {
            Node::When(..) => return inner,
            Node::List { .. } | Node::Item(_) if inner.is_empty() && !node.children().is_empty() => return inner,
            Node::Text(template) => Node::Text(text(template)),
            // Code that is nothing but a capture quotes the log; it is no command of ours.
            Node::Code(template) if is_quotation(template) => Node::Code(text(template)),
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
            Node::Lookup(lookup) => return Vec::from_iter(lookup.answer(self.knowledge, &self.situation)),
            Node::Heading(_) | Node::Install(_) => node.clone(),
        }]
    }
}
