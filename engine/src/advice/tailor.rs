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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Heading,
    Proven,
    AsWritten,
    Unlikely,
}

impl Tailor<'_> {
    /// A Fix that foresaw no such log is shown whole, which is better than none.
    fn section(&self, nodes: &[Node]) -> Vec<Node> {
        match &self.branches(nodes)[..] {
            [Node::Heading(heading)] if heading == "Fix" => nodes.iter().flat_map(|node| self.node(node)).collect(),
            tailored => tailored.to_vec(),
        }
    }

    /// The proven branches lead. Special cases that the log does not show wait behind a command for everyone.
    fn branches(&self, nodes: &[Node]) -> Vec<Node> {
        let is_command = |node: &Node| matches!(node, Node::CodeBlock { .. } | Node::Lookup(_));
        let has_default = self.situation.finding.is_some() && nodes.iter().any(is_command);
        let place = |node: &Node| match node {
            Node::Heading(_) => Some(Place::Heading),
            Node::When(condition, _) => match condition.holds(&self.situation) {
                Some(holds) => holds.then_some(Place::Proven),
                None if has_default && condition.is_special_case() => Some(Place::Unlikely),
                None => Some(Place::AsWritten),
            },
            _ => Some(Place::AsWritten),
        };
        let mut kept: Vec<(Place, &Node)> = nodes.iter().filter_map(|node| Some((place(node)?, node))).collect();
        sort_by_key(&mut kept, |(place, _)| *place);
        let mut tailored = Vec::new();
        for (_, node) in kept {
            let filled = self.node(node);
            if filled.is_empty() && matches!(node, Node::List { .. }) {
                drop_lead_in(&mut tailored);
            }
            tailored.extend(filled);
        }
        tailored
    }

    /// Fills in text that may be pasted into a shell.
    fn command(&self, template: &str) -> String {
        fill(template, |name| {
            let kind = self.entry.article.get().captures.get(name).copied().unwrap_or(CaptureKind::of_name(name));
            match (name, self.situation.capture(name)) {
                ("update", None) => self.update_command().or(Some("<the command that updates the dependency>".into())),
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

/// Takes away the sentence that announced a list, none of whose items is left.
fn drop_lead_in(nodes: &mut Vec<Node>) {
    let Some(Node::Paragraph(words)) = nodes.last_mut() else { return };
    if !matches!(words.last(), Some(Node::Text(text)) if text.ends_with(':')) {
        return;
    }
    while let Some(last) = words.pop() {
        if let Node::Text(text) = last
            && let Some(end) = text.rfind(". ")
        {
            return words.push(Node::Text(text[..=end].to_owned()));
        }
    }
    nodes.pop();
}
