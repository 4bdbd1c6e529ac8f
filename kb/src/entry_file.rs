//! Reads one entry. Every problem in it is reported, not only the first.

use std::collections::BTreeMap;
use std::path::Path;

use buildlore_engine::{Article, Basis, Entry, Example, Lookup, Node, Packed, Section};

use crate::front_matter::{FrontMatter, SourceKind};
use crate::prose::{self, Block};
use crate::{Problem, Reproduction, SourceFile};

/// In the order that readers see them.
const ADVICE_HEADINGS: [&str; 3] = ["Fix", "Cause", "What does not help"];
const EXAMPLES: &str = "Examples";
const REPRODUCE: &str = "Reproduce";
/// What comes before the number of an example's source, as in ```` ```log source=2 ````.
const SOURCE: &str = " source=";

/// An entry, with what only its author's tools need.
#[derive(Clone, Debug)]
pub struct EntryFile {
    pub entry: Entry,
    pub file: SourceFile,
    /// Where each of the article's examples starts in the file.
    pub(crate) example_offsets: Vec<usize>,
    pub reproduction: Option<Reproduction>,
}

impl EntryFile {
    /// `root` is the folder of the knowledge base. What can be read of a broken entry is still returned, to be checked.
    pub fn parse(file: SourceFile, root: &Path, problems: &mut Vec<Problem>) -> Option<Self> {
        let mut blocks = prose::parse(&file, problems);
        let is_front = |block: &Block| matches!(&block.node, Node::CodeBlock { language, .. } if language == "toml");
        let Some(front_block) = blocks.iter().take(2).position(is_front).map(|at| blocks.remove(at)) else {
            problems.push(file.problem(
                0,
                "the entry does not start with a ```toml block",
                "add one that holds `patterns = [...]`",
            ));
            return None;
        };
        let Node::CodeBlock { text: toml, .. } = &front_block.node else { return None };
        let toml_offset =
            file.text[front_block.span.clone()].find('\n').map_or(0, |at| front_block.span.start + at + 1);
        let front = FrontMatter::parse(&file, toml_offset, toml, problems);

        let title = match blocks.first() {
            Some(Block { level: 1, node: Node::Heading(title), .. }) if !title.is_empty() => title.clone(),
            _ => {
                problems.push(file.problem(
                    front_block.span.end,
                    "the entry has no title",
                    "add a `# Title` line after the TOML block",
                ));
                String::new()
            }
        };
        let mut sections = split_sections(&file, blocks.into_iter().skip(usize::from(!title.is_empty())), problems);
        for (heading, remedy) in [
            ("", "add a sentence or two beneath the title"),
            ("Fix", "add a `## Fix` section that says what to do"),
            (EXAMPLES, "add an `## Examples` section with a ```log block"),
        ] {
            if sections.get(heading).is_none_or(Vec::is_empty) {
                let name = if heading.is_empty() { "summary".to_owned() } else { heading.to_lowercase() };
                problems.push(file.problem(front_block.span.end + 1, format!("the entry has no {name}"), remedy));
            }
        }
        let mut take = |heading: &str| sections.remove(heading).unwrap_or_default();
        let (example_offsets, examples) = code_blocks(&file, take(EXAMPLES), &["log", "log miss"], problems)
            .into_iter()
            .map(|(offset, language, log)| {
                let source = language.split_once(SOURCE).map(|(_, number)| number.parse().unwrap_or(0));
                (offset, Example { log, matches: !language.starts_with("log miss"), source })
            })
            .unzip();
        let scripts =
            code_blocks(&file, take(REPRODUCE), &["sh setup", "sh fail", "sh fix", "sh alternative"], problems);
        let (front, rule) = front?;
        let reproduction = Reproduction::new(&file, root, front.reproduce, scripts, &rule, problems);

        let nodes = |blocks: Vec<Block>| prose::with_branches(blocks.into_iter().map(|block| block.node));
        let summary = nodes(take(""));
        let advice = ADVICE_HEADINGS.map(|heading| Section { heading: heading.to_owned(), body: nodes(take(heading)) });
        let relative = file.path.strip_prefix(root).unwrap_or(&file.path);
        let article = Article {
            summary,
            sections: advice.into_iter().filter(|section| !section.body.is_empty()).collect(),
            examples,
            captures: front.captures,
            tags: front.tags,
            release: front.release,
            affected: front.affected,
            fixed: front.fixed,
            retry: front.retry,
            risk: front.risk,
            basis: match (reproduction.as_ref().and_then(Reproduction::proven_with), front.basis) {
                (Some(tool), _) => Basis::Reproduced(tool),
                (None, SourceKind::Upstream) => Basis::Upstream,
                (None, SourceKind::Reported) => Basis::Reported,
            },
            sources: front.sources,
            path: String::new(),
        };
        let folder = relative.parent().and_then(Path::file_name).filter(|&name| name != "entries");
        let captured = |lookup: &Lookup| {
            if let Lookup::Captured(kind, name) = lookup { Some((*kind, name.clone())) } else { None }
        };
        let entry = Entry {
            id: file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            area: folder.map_or("other".into(), |name| name.to_string_lossy().into_owned()),
            title,
            role: front.role,
            rule,
            infers: front.infers,
            replaces: front.replaces,
            explains: front.explains,
            aliases: front.aliases,
            looks_up: article.lookups().into_iter().filter_map(captured).collect(),
            article: Packed::new(article),
        };
        Some(Self { entry, file, example_offsets, reproduction })
    }
}

/// The blocks under each `##` heading. The summary is under the empty heading.
fn split_sections(
    file: &SourceFile,
    blocks: impl Iterator<Item = Block>,
    problems: &mut Vec<Problem>,
) -> BTreeMap<&'static str, Vec<Block>> {
    let known = || ADVICE_HEADINGS.into_iter().chain([EXAMPLES, REPRODUCE]);
    let mut sections: BTreeMap<&str, Vec<Block>> = BTreeMap::new();
    let mut current = "";
    for block in blocks {
        match &block.node {
            Node::Heading(text) if block.level <= 2 => {
                current = known()
                    .find(|heading| heading.eq_ignore_ascii_case(text.trim_end_matches(':')))
                    .unwrap_or_else(|| {
                        let remedy = format!("use one of: {}", known().collect::<Vec<_>>().join(", "));
                        problems.push(file.problem(block.span.start, format!("unknown section `{text}`"), remedy));
                        "unknown"
                    });
            }
            _ => sections.entry(current).or_default().push(block),
        }
    }
    sections
}

/// The offset, language and text of each code block. Paragraphs between them are notes for other authors.
fn code_blocks(
    file: &SourceFile,
    blocks: Vec<Block>,
    languages: &[&str],
    problems: &mut Vec<Problem>,
) -> Vec<(usize, String, String)> {
    let mut found = Vec::new();
    for Block { node, span, .. } in blocks {
        match node {
            Node::CodeBlock { language, text } if languages.contains(&language.split(SOURCE).next().unwrap_or("")) => {
                found.push((span.start, language, text))
            }
            Node::CodeBlock { .. } => {
                let remedy = format!("open it with ```{}", languages.join(" or ```"));
                problems.push(file.problem(span.start, "this block would never be run", remedy));
            }
            _ => {}
        }
    }
    found
}
