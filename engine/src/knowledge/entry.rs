use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CaptureKind, Captures, NameKind, Node, Packed};
use crate::{Inference, Lookup, Rule};

/// What a match means for the build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Cause,
    /// A consequence of a cause, or a wrapper around it.
    Symptom,
    /// Looks like an error, and is safe to ignore.
    Harmless,
}

/// How we know that an entry is right.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Basis {
    #[default]
    Reported,
    Upstream,
    /// The failure and its fix were run with this tool.
    Reproduced(String),
}

impl Basis {
    pub fn describe(&self) -> String {
        match self {
            Self::Reported => "From public reports".to_owned(),
            Self::Upstream => "From the tool's own source or docs".to_owned(),
            Self::Reproduced(tool) => format!("Reproduced and fixed with {tool}"),
        }
    }
}

/// One known failure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub area: String,
    /// Plain text, which may hold `{{captures}}`.
    pub title: String,
    pub role: Role,
    pub rule: Rule,
    /// Set for an entry that is tried on other findings, and not sought.
    pub infers: Option<Inference>,
    pub replaces: Vec<String>,
    pub explains: Vec<String>,
    pub aliases: Vec<String>,
    /// The captures that are looked up to find a package, and as what.
    pub looks_up: Vec<(NameKind, String)>,
    pub article: Packed<Article>,
}

/// The part of an entry that is for people.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Article {
    pub summary: Vec<Node>,
    pub sections: Vec<Section>,
    pub examples: Vec<Example>,
    /// The kinds that the entry declares.
    pub captures: BTreeMap<String, CaptureKind>,
    pub tags: Vec<String>,
    pub release: Option<Release>,
    pub affected: Option<String>,
    pub fixed: Option<String>,
    pub retry: bool,
    pub risk: Option<String>,
    pub basis: Basis,
    pub sources: Vec<String>,
    /// The file's path in the site's repository. It is empty for an entry that came from elsewhere.
    pub path: String,
}

/// The release of a tool that brought a failure.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub tool: String,
    pub version: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Section {
    pub heading: String,
    pub body: Vec<Node>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Example {
    pub log: String,
    /// False for a near miss.
    pub matches: bool,
    /// Which of the sources shows it, counted from 1.
    pub source: Option<usize>,
}

impl Entry {
    /// The title with a placeholder for each capture.
    pub fn neutral_title(&self) -> String {
        Captures::default().fill_text(&self.title.replace("{{toolchain}}", "this toolchain"))
    }

    pub fn is_reproduced(&self) -> bool {
        matches!(self.article.get().basis, Basis::Reproduced(_))
    }
}

impl Article {
    /// The summary and each section under its heading, with the warnings that go with them.
    pub fn advice(&self) -> Vec<Node> {
        let labelled = |label: &str, text: &str| {
            Node::Paragraph(vec![Node::Strong(vec![Node::Text(label.to_owned())]), Node::Text(format!(" {text}"))])
        };
        let mut nodes = self.summary.clone();
        nodes.extend(self.retry.then(|| labelled("Worth a retry:", "this failure is often transient.")));
        nodes.extend(self.risk.as_deref().map(|risk| labelled("Take care:", risk)));
        for section in &self.sections {
            nodes.push(Node::Heading(section.heading.clone()));
            nodes.extend(section.body.iter().cloned());
        }
        let since = self.release.as_ref().map(|Release { tool, version }| format!("{tool} {version} and later"));
        nodes.extend(self.affected.as_deref().or(since.as_deref()).map(|versions| labelled("Affected:", versions)));
        nodes.extend(self.fixed.as_deref().map(|versions| labelled("Fixed in:", versions)));
        nodes
    }

    pub fn lookups(&self) -> Vec<&Lookup> {
        self.nodes()
            .into_iter()
            .filter_map(|node| if let Node::Lookup(lookup) = node { Some(lookup) } else { None })
            .collect()
    }

    pub fn depends_on_system(&self) -> bool {
        self.nodes().into_iter().any(|node| match node {
            Node::When(condition, _) => condition.subjects().any(|subject| subject == "system"),
            other => matches!(other, Node::Lookup(_)),
        })
    }

    fn nodes(&self) -> Vec<&Node> {
        let mut all = Vec::new();
        let blocks = self.summary.iter().chain(self.sections.iter().flat_map(|section| &section.body));
        blocks.for_each(|block| block.walk(&mut |node| all.push(node)));
        all
    }
}
