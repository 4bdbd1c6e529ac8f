//! Readable, coloured text. `anstream` drops the colour for pipes and under `NO_COLOR`.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use buildlore_engine::Node;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const CODE: Style = AnsiColor::Cyan.on_default();

pub const WIDTH: usize = 80;

/// Text from a log, an entry or a file name, with nothing left that a terminal would obey.
pub fn inert(text: &str) -> String {
    let is_obeyed = |c: char| {
        (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    // GitHub's runner obeys `##[command]` anywhere in a line, and `::command::` at its start.
    let guard = |line: &str| {
        let is_command = line.trim_start().strip_prefix("::").is_some_and(|rest| rest.contains("::"));
        line.replacen("::", ": :", usize::from(is_command))
    };
    text.replace(is_obeyed, "\u{fffd}").replace("##[", "## [").split_inclusive('\n').map(guard).collect()
}

/// The same, for text that must stay on its line.
pub fn inert_line(text: &str) -> String {
    inert(text).replace('\n', " ")
}

pub fn complain(message: &str) {
    // Nothing more can be done when standard error is closed too.
    let _ = writeln!(anstream::stderr(), "{RED}error:{RED:#} {}", inert(message));
}

pub fn prose(out: &mut dyn Write, nodes: &[Node], indent: &str) -> io::Result<()> {
    for block in nodes.chunk_by(|a, b| a.is_inline() && b.is_inline()) {
        match &block[0] {
            Node::Heading(text) => writeln!(out, "{indent}{BOLD}{}{BOLD:#}", inert_line(text))?,
            Node::CodeBlock { text, .. } => {
                let edit = block[0].needed_edit();
                edit.iter().try_for_each(|edit| writeln!(out, "{indent}{YELLOW}{}{YELLOW:#}", inert_line(edit)))?;
                inert(text).lines().try_for_each(|line| writeln!(out, "{indent}    {CODE}{line}{CODE:#}"))?;
                writeln!(out)?;
            }
            Node::List { start, items } => {
                for (index, item) in (0..).zip(items) {
                    let marker = start.map_or("-".to_owned(), |start| format!("{}.", start + index));
                    let mut body = Vec::new();
                    prose(&mut body, item.children(), &format!("{indent}{} ", " ".repeat(marker.len())))?;
                    writeln!(out, "{indent}{marker} {}", String::from_utf8_lossy(&body).trim())?;
                }
                writeln!(out)?;
            }
            Node::Table(rows) => {
                let cells = |row: &Node| {
                    row.children().iter().map(|cell| inline(cell.children())).collect::<Vec<_>>().join(" │ ")
                };
                rows.iter().try_for_each(|row| writeln!(out, "{indent}  {}", cells(row)))?;
                writeln!(out)?;
            }
            Node::Install(install) => prose(out, &install.to_nodes(), indent)?,
            _ => {
                let options =
                    textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent).break_words(false);
                let wrapped = textwrap::fill(
                    &inline(block).replace(" ::", "\u{a0}::"),
                    options.word_splitter(textwrap::WordSplitter::NoHyphenation),
                );
                writeln!(out, "{}\n", wrapped.replace('\u{a0}', " "))?;
            }
        }
    }
    Ok(())
}

fn inline(nodes: &[Node]) -> String {
    let one = |node: &Node| match node {
        Node::Text(text) => inert_line(text),
        // A command stays on one line, so that it can be copied.
        Node::Code(text) => format!("{CODE}`{}`{CODE:#}", inert_line(text).replace(' ', "\u{a0}")),
        Node::Strong(inner) => format!("{BOLD}{}{BOLD:#}", inline(inner)),
        Node::Link { url, label } => format!("{} ({})", inline(label), inert_line(url)),
        other => inline(other.children()),
    };
    nodes.iter().map(one).collect()
}
