//! The TOML block at the top of an entry.

use std::collections::BTreeMap;

use buildlore_engine::{CaptureKind, DEFAULT_WITHIN, Inference, MAX_WITHIN, Pattern, Release, Role, Rule};
use serde::Deserialize;
use toml::Spanned;

use crate::problem::did_you_mean;
use crate::{Problem, SourceFile};

const FIELDS: &str = "patterns role tags requires given unless near not_near within replaces explains release affected fixed retry risk \
                      captures infers sources basis aliases reproduce";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct FrontMatter {
    patterns: Vec<Spanned<String>>,
    requires: Vec<Spanned<String>>,
    given: Vec<Spanned<String>>,
    unless: Vec<Spanned<String>>,
    near: Vec<Spanned<String>>,
    not_near: Vec<Spanned<String>>,
    within: Option<Spanned<u8>>,
    pub role: Role,
    pub captures: BTreeMap<String, CaptureKind>,
    pub infers: Option<Inference>,
    pub tags: Vec<String>,
    pub replaces: Vec<String>,
    pub explains: Vec<String>,
    pub release: Option<Release>,
    pub affected: Option<String>,
    pub fixed: Option<String>,
    pub retry: bool,
    pub risk: Option<String>,
    pub sources: Vec<String>,
    pub basis: SourceKind,
    pub aliases: Vec<String>,
    pub reproduce: Option<Needs>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SourceKind {
    #[default]
    Reported,
    Upstream,
}

/// What a reproduction needs.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Needs {
    pub version: String,
    #[serde(default)]
    pub apt: Vec<String>,
    #[serde(default)]
    pub conda: Vec<String>,
    #[serde(default)]
    pub network: bool,
}

impl FrontMatter {
    /// `toml` starts at `offset` in `file`.
    pub fn parse(file: &SourceFile, offset: usize, toml: &str, problems: &mut Vec<Problem>) -> Option<(Self, Rule)> {
        let keys: BTreeMap<Spanned<String>, serde::de::IgnoredAny> = toml::from_str(toml).unwrap_or_default();
        for key in keys.keys().filter(|key| !FIELDS.split(' ').any(|field| field == key.get_ref())) {
            let remedy =
                did_you_mean(key.get_ref(), FIELDS.split(' '), &format!("use one of: {}", FIELDS.replace(' ', ", ")));
            problems.push(file.problem(offset + key.span().start, format!("unknown field `{key}`"), remedy));
        }
        let front: Self =
            toml::from_str(toml).map_err(|error| problems.push(file.toml_problem(offset, &error))).ok()?;
        if front.patterns.is_empty() {
            problems.push(file.problem(offset, "the entry has no patterns", "add `patterns = ['''the message''']`"));
        }
        if let Some(within) = front.within.as_ref().filter(|within| *within.get_ref() > MAX_WITHIN) {
            let message = format!("`within` is more than {MAX_WITHIN}");
            problems.push(file.problem(
                offset + within.span().start,
                message,
                "use `requires` or `unless` for the whole step",
            ));
        }
        let searchable = |source: &str| Pattern::new(source)?.searchable();
        let sought = |source: &str| if front.infers.is_some() { Pattern::new(source) } else { searchable(source) };
        let rule = Rule {
            patterns: file.patterns(offset, &front.patterns, sought, problems),
            requires: file.patterns(offset, &front.requires, searchable, problems),
            given: file.patterns(offset, &front.given, searchable, problems),
            unless: file.patterns(offset, &front.unless, searchable, problems),
            near: file.patterns(offset, &front.near, Pattern::new, problems),
            not_near: file.patterns(offset, &front.not_near, Pattern::new, problems),
            within: front.within.as_ref().map_or(DEFAULT_WITHIN, |within| MAX_WITHIN.min(*within.get_ref())),
        };
        Some((front, rule))
    }
}
