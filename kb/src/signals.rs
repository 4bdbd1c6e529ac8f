//! Reads `signals/*.toml`.

use buildlore_engine::{Kind, MAX_WITHIN, Pattern, Rule, Sign, Signal, System, clean_text};
use serde::Deserialize;
use toml::Spanned;

use crate::{Problem, SourceFile};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    signal: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    id: String,
    sign: Sign,
    #[serde(default)]
    title: String,
    kind: Option<Kind>,
    /// What format 1 has in place of `kind`.
    #[serde(default)]
    weight: u8,
    #[serde(default)]
    chain: bool,
    #[serde(default)]
    heading: bool,
    tool: Option<String>,
    value: Option<String>,
    #[serde(default)]
    covers: u8,
    system: Option<System>,
    patterns: Vec<Spanned<String>>,
    #[serde(default)]
    near: Vec<Spanned<String>>,
    #[serde(default)]
    not_near: Vec<Spanned<String>>,
    #[serde(default)]
    within: u8,
    examples: Vec<String>,
}

/// Where a signal came from, and the lines that it claims to match.
#[derive(Clone)]
pub(crate) struct SignalSource {
    pub file: SourceFile,
    pub signal: Signal,
    examples: Vec<String>,
}

pub(crate) fn parse(file: &SourceFile, problems: &mut Vec<Problem>) -> Vec<SignalSource> {
    let rows =
        file.parse_toml::<Table>().map_err(|problem| problems.push(problem)).map_or(Vec::new(), |table| table.signal);
    let source = |row: Row| {
        let build = |source: &str| {
            Pattern::unwrapped(source).and_then(if row.sign.is_sought() { Pattern::searchable } else { Ok })
        };
        let rule = Rule {
            patterns: file.patterns(0, &row.patterns, build, problems),
            near: file.patterns(0, &row.near, Pattern::unwrapped, problems),
            not_near: file.patterns(0, &row.not_near, Pattern::unwrapped, problems),
            within: row.within.min(MAX_WITHIN),
            ..Rule::default()
        };
        let Row { id, sign, title, kind, weight, covers, chain, heading, tool, value, system, examples, .. } = row;
        let (kind, tool) = (kind.unwrap_or(kind_of_weight(sign, weight)), tool.unwrap_or(id.clone()));
        let signal =
            Signal { id, sign, title, kind, chain, heading, tool, value, covers: covers.min(MAX_WITHIN), system, rule };
        SignalSource { file: file.clone(), signal, examples }
    };
    rows.into_iter().map(source).collect()
}

/// The bands into which format 1's own signals fell.
fn kind_of_weight(sign: Sign, weight: u8) -> Kind {
    match (sign, weight) {
        (Sign::Suspect, 30..) => Kind::Suspect,
        (Sign::Suspect, _) => Kind::Faint,
        (_, 78..) => Kind::Check,
        (_, 66..) => Kind::Diagnostic,
        (_, 56..) => Kind::Stop,
        _ => Kind::Remark,
    }
}

impl SignalSource {
    /// Every example must be matched, and every pattern must match an example.
    pub fn check(&self, problems: &mut Vec<Problem>) {
        let examples: Vec<String> = self.examples.iter().map(|example| clean_text(example) + "\n").collect();
        let patterns = &self.signal.rule.patterns;
        for pattern in patterns.iter().filter(|pattern| !examples.iter().any(|example| pattern.is_match(example))) {
            problems.push(self.file.problem_with(
                pattern.source(),
                "no example matches this pattern",
                "add a line to `examples`",
            ));
        }
        for example in examples.iter().filter(|example| !patterns.iter().any(|pattern| pattern.is_match(example))) {
            let message = format!("no pattern matches the example `{}`", example.trim_end());
            problems.push(self.file.problem_with(
                &format!("\"{}\"", self.signal.id),
                message,
                "correct the pattern or the example",
            ));
        }
    }
}
