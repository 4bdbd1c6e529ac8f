//! Reads Markdown into the engine's tree, refusing whatever could carry markup or script into a page.

use std::ops::Range;

use buildlore_engine::{Condition, Lookup, NameKind, Node};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TextMergeWithOffset};

use crate::{Problem, SourceFile};

const MAX_DEPTH: usize = 16;

/// A top-level block, with the bytes of the file that it came from.
pub(crate) struct Block {
    pub node: Node,
    pub span: Range<usize>,
    /// 1 for `#`, 2 for `##`, and so on; 0 for anything but a heading.
    pub level: usize,
}

pub(crate) fn parse(file: &SourceFile, problems: &mut Vec<Problem>) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open: Vec<(Tag, Vec<Node>)> = Vec::new();
    for (event, span) in
        TextMergeWithOffset::new(Parser::new_ext(&file.text, Options::ENABLE_TABLES).into_offset_iter())
    {
        let mut refuse = |message: &str, remedy: &str| problems.push(file.problem(span.start, message, remedy));
        let mut level = 0;
        let node = match event {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                refuse("the Markdown is nested too deeply", "flatten the lists and quotes");
                return blocks;
            }
            Event::Start(tag) => {
                open.push((tag, Vec::new()));
                continue;
            }
            Event::End(_) => {
                let Some((tag, children)) = open.pop() else { continue };
                if let Tag::Heading { level: depth, .. } = tag {
                    level = depth as usize;
                }
                match close(tag, children) {
                    Ok(node) => node,
                    Err((message, remedy)) => {
                        refuse(&message, remedy);
                        continue;
                    }
                }
            }
            Event::Text(text) => Node::Text(text.into_string()),
            Event::Code(text) => Node::Code(text.into_string()),
            Event::SoftBreak | Event::HardBreak => Node::Text(" ".to_owned()),
            Event::InlineHtml(html) => {
                refuse(&format!("raw HTML `{html}` is not allowed"), "put it in backticks");
                continue;
            }
            _ => continue,
        };
        match open.last_mut().map(|(_, children)| children) {
            Some(children) => match (children.last_mut(), node) {
                (Some(Node::Text(text)), Node::Text(more)) => text.push_str(&more),
                (_, node) => children.push(node),
            },
            None => blocks.push(Block { node, span, level }),
        }
    }
    blocks
}

pub(crate) fn is_safe_url(url: &str) -> bool {
    url.starts_with("https://")
        && !url.contains(|c: char| c.is_whitespace() || c.is_control() || "<>\"".contains(c))
        && !url.contains("{{")
}

/// Gives each conditional paragraph the code blocks that follow it, or the lookup straight after it.
pub(crate) fn with_branches(blocks: impl Iterator<Item = Node>) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    for block in blocks {
        match (nodes.last_mut(), block) {
            (Some(Node::When(_, branch)), block @ Node::CodeBlock { .. }) => branch.push(block),
            (Some(Node::When(_, branch)), block @ Node::Lookup(_)) if branch.len() == 1 => branch.push(block),
            (_, block) => nodes.push(block),
        }
    }
    nodes
}

type Refusal = (String, &'static str);

/// A paragraph or item may start with `{{if ...}}`.
fn close(tag: Tag, mut children: Vec<Node>) -> Result<Node, Refusal> {
    let opening = match (&tag, children.first_mut()) {
        (Tag::Paragraph | Tag::Item, Some(Node::Text(text))) if text.starts_with("{{if ") => text,
        // In a list with blank lines, the condition is on the item's first paragraph.
        (Tag::Item, Some(Node::When(condition, first))) => {
            let (condition, first) = (condition.clone(), std::mem::take(first));
            return Ok(Node::When(condition, vec![Node::Item(first.into_iter().chain(children.drain(1..)).collect())]));
        }
        _ => return plain(tag, children),
    };
    let parsed =
        opening["{{if ".len()..].split_once("}}").and_then(|(test, rest)| Some((Condition::parse(test)?, rest)));
    let (condition, rest) = parsed.ok_or((
        "this condition cannot be read".to_owned(),
        "write it as `{{if cuda >= 13}}`, with =, !=, >= or <, and `\\*` for a star",
    ))?;
    *opening = rest.trim_start().to_owned();
    Ok(Node::When(condition, vec![plain(tag, children)?]))
}

fn plain(tag: Tag, children: Vec<Node>) -> Result<Node, Refusal> {
    let text = || {
        let mut text = String::new();
        Node::Item(children.clone()).walk(&mut |node| {
            if let Node::Text(part) | Node::Code(part) = node {
                text.push_str(part);
            }
        });
        text
    };
    Ok(match tag {
        Tag::Paragraph | Tag::Item if matches!(&children[..], [Node::Text(text)] if text.starts_with("{{install ") && text.ends_with("}}")) =>
        {
            let lookup = Node::Lookup(lookup(text()["{{install ".len()..].trim_end_matches('}').trim())?);
            if tag == Tag::Item { Node::Item(vec![lookup]) } else { lookup }
        }
        Tag::Paragraph | Tag::Item | Tag::TableCell
            if children.iter().any(|node| matches!(node, Node::Text(text) if text.contains("{{install"))) =>
        {
            return Err(("`{{install ...}}` is inside other text".to_owned(), "give it a paragraph of its own"));
        }
        Tag::Paragraph => Node::Paragraph(children),
        Tag::Heading { .. } => Node::Heading(text()),
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => Node::CodeBlock {
            language: info.replace('`', "").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase(),
            text: text(),
        },
        Tag::CodeBlock(CodeBlockKind::Indented) => Node::CodeBlock { language: String::new(), text: text() },
        Tag::List(start) => Node::List { start, items: children },
        Tag::Item | Tag::TableCell => Node::Item(children),
        Tag::Table(_) => Node::Table(children),
        Tag::TableHead | Tag::TableRow => Node::Row(children),
        Tag::Emphasis => Node::Emphasis(children),
        Tag::Strong => Node::Strong(children),
        Tag::Link { dest_url, .. } if is_safe_url(&dest_url) => {
            Node::Link { url: dest_url.into_string(), label: children }
        }
        Tag::Link { dest_url, .. } => {
            return Err((format!("the link to `{dest_url}` is not safe"), "link to a fixed `https://` address"));
        }
        Tag::HtmlBlock => {
            return Err(("raw HTML is not allowed".to_owned(), "write it as Markdown, or put it in backticks"));
        }
        _ => {
            return Err((
                "images and block quotes are not allowed".to_owned(),
                "say it in a paragraph, or show it in a code block",
            ));
        }
    })
}

fn lookup(argument: &str) -> Result<Lookup, Refusal> {
    let (key, capture) = argument.split_once('=').unwrap_or((argument, argument));
    let captured = || {
        NameKind::ALL.into_iter().find(|kind| kind.key() == key).map(|kind| Lookup::Captured(kind, capture.to_owned()))
    };
    let named = argument.strip_prefix("package=").map(|id| Lookup::Package(id.to_owned()));
    named.or_else(captured).ok_or((
        format!("cannot look up `{argument}`"),
        "use header, library, command, pkgconfig, cmake, soname, file, macro, perl, python or package=NAME",
    ))
}
