//! An entry's prose as a tree. It has no node for raw HTML, so no entry or log can put markup in a page.

use serde::{Deserialize, Serialize};

use crate::{Condition, Install, Lookup};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    Text(String),
    Code(String),
    Strong(Vec<Node>),
    Emphasis(Vec<Node>),
    Link {
        url: String,
        label: Vec<Node>,
    },
    Heading(String),
    Paragraph(Vec<Node>),
    CodeBlock {
        language: String,
        text: String,
    },
    List {
        start: Option<u64>,
        items: Vec<Node>,
    },
    /// A list item or a table cell.
    Item(Vec<Node>),
    /// The first row is the head.
    Table(Vec<Node>),
    Row(Vec<Node>),
    /// Blocks, or a list item, that apply only under a condition.
    When(Condition, Vec<Node>),
    Lookup(Lookup),
    /// What a `Lookup` becomes once it is filled in.
    Install(Install),
}

impl Node {
    pub fn children(&self) -> &[Node] {
        match self {
            Self::Strong(nodes) | Self::Emphasis(nodes) | Self::Paragraph(nodes) | Self::Item(nodes) => nodes,
            Self::Table(nodes)
            | Self::When(_, nodes)
            | Self::Row(nodes)
            | Self::Link { label: nodes, .. }
            | Self::List { items: nodes, .. } => nodes,
            _ => &[],
        }
    }

    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.children().iter().for_each(|child| child.walk(visit));
    }

    pub(crate) fn into_paragraph(self) -> Self {
        Self::Paragraph(vec![self])
    }

    /// For a block of commands that has blanks such as `<prefix>`, a sentence that says so.
    pub fn needed_edit(&self) -> Option<String> {
        let Self::CodeBlock { language, text } = self else { return None };
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_lowercase())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || " ._-".contains(c))
        };
        // C and Nix have angle brackets of their own.
        let mut blanks = Vec::new();
        for (at, _) in text.match_indices('<').filter(|(at, _)| !text[..*at].ends_with("include ")) {
            let name =
                text[at + 1..].split_once('>').map(|(name, _)| name).filter(|name| is_name(name) && *name != "nixpkgs");
            blanks.extend(name.map(|name| format!("<{name}>")).filter(|blank| !blanks.contains(blank)));
        }
        let is_command = ["sh", "bat", "powershell"].contains(&language.as_str());
        (is_command && !blanks.is_empty()).then(|| format!("Needs an edit: fill in {}.", blanks.join(", ")))
    }

    pub fn is_inline(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Code(_) | Self::Strong(_) | Self::Emphasis(_) | Self::Link { .. })
    }
}

/// The words alone, on one line.
pub fn plain_text(nodes: &[Node]) -> String {
    let mut plain = String::new();
    for node in nodes {
        node.walk(&mut |node| {
            if !node.is_inline() {
                plain.push(' ');
            }
            if let Node::Text(text) | Node::Code(text) | Node::Heading(text) | Node::CodeBlock { text, .. } = node {
                plain.push_str(text);
            }
        });
    }
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn to_markdown(nodes: &[Node]) -> String {
    let blocks = nodes.chunk_by(|a, b| a.is_inline() && b.is_inline());
    blocks.map(|block| block.iter().map(markdown).collect::<String>()).collect::<Vec<_>>().join("\n\n")
}

fn markdown(node: &Node) -> String {
    let inner = || to_markdown(node.children());
    match node {
        Node::Text(text) => escape_markdown(text),
        Node::Code(text) => code_span(text),
        Node::Strong(_) => format!("**{}**", inner()),
        Node::Emphasis(_) => format!("*{}*", inner()),
        Node::Link { url, .. } => format!("[{}](<{url}>)", inner()),
        Node::Heading(text) => format!("#### {}", escape_markdown(text)),
        Node::Paragraph(_) | Node::Item(_) | Node::When(..) => inner(),
        Node::CodeBlock { language, text } => {
            node.needed_edit().map_or(String::new(), |edit| escape_markdown(&edit) + "\n\n") + &fenced(language, text)
        }
        Node::List { start, items } => {
            let lines = (0..).zip(items).map(|(index, item)| {
                let marker = start.map_or("- ".to_owned(), |start| format!("{}. ", start + index));
                format!("{marker}{}", markdown(item).replace('\n', &format!("\n{}", " ".repeat(marker.len()))))
            });
            lines.collect::<Vec<_>>().join("\n")
        }
        Node::Row(cells) => {
            cells.iter().fold("|".to_owned(), |row, cell| format!("{row} {} |", markdown(cell).replace('|', "\\|")))
        }
        Node::Table(rows) => {
            let mut lines: Vec<String> = rows.iter().map(markdown).collect();
            if let Some(head) = rows.first() {
                lines.insert(1, format!("|{}", "---|".repeat(head.children().len())));
            }
            lines.join("\n")
        }
        Node::Lookup(_) => String::new(),
        Node::Install(install) => to_markdown(&install.to_nodes()),
    }
}

/// Text that reads the same after Markdown has rendered it.
pub fn escape_markdown(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let in_word =
        |at: usize| at > 0 && chars[at - 1].is_alphanumeric() && chars.get(at + 1).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::with_capacity(text.len());
    for (at, &c) in chars.iter().enumerate() {
        if "\\`*[]<>~".contains(c) || (c == '_' && !in_word(at)) || (c == '#' && at == 0) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

/// Inline code that `text` cannot break out of.
pub fn code_span(text: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(text) + 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", text.replace('\n', " "))
}

/// A code block that `text` cannot break out of.
pub fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
