//! The files that are for programs.

use buildlore_engine::{Captures, Entry, Knowledge, Pattern, Situation, plain_text, to_markdown};
use serde_json::{Value, json};

use crate::Settings;

/// The knowledge base as `docs/site.md` describes it.
pub fn entries_json(knowledge: &Knowledge) -> String {
    let no_captures = Captures::default();
    let sources = |patterns: &[Pattern]| json!(patterns.iter().map(Pattern::source).collect::<Vec<_>>());
    let row = |entry: &Entry| {
        let (article, rule) = (entry.article.get(), &entry.rule);
        json!({
            "entry": entry.id, "title": entry.neutral_title(), "area": entry.area, "role": entry.role, "tags": article.tags,
            "url": format!("e/{}/", entry.id), "aliases": entry.aliases,
            "patterns": sources(&rule.patterns), "requires": sources(&rule.requires), "given": sources(&rule.given), "unless": sources(&rule.unless),
            "near": sources(&rule.near), "not_near": sources(&rule.not_near), "within": rule.within,
            "replaces": entry.replaces, "explains": entry.explains,
            "summary": no_captures.fill_text(&plain_text(&article.summary)),
            "advice": to_markdown(&knowledge.advice(entry, Situation::default())),
            "examples": article.examples.iter().map(|example| json!({"log": example.log, "matches": example.matches})).collect::<Value>(),
            "retry": article.retry, "reproduced": entry.is_reproduced(), "sources": article.sources,
        })
    };
    json!({"format": 1, "entries": knowledge.entries().iter().map(row).collect::<Value>()}).to_string()
}

pub fn manifest(settings: &Settings, icon: &str) -> String {
    json!({
        "name": settings.title, "start_url": "./", "display": "standalone", "background_color": "#ffffff",
        "icons": [{"src": icon, "sizes": "any", "type": "image/svg+xml"}],
    })
    .to_string()
}

/// Search engines need absolute addresses, so it is of use to them only when the base URL is set.
pub fn sitemap(settings: &Settings, paths: impl Iterator<Item = String>) -> String {
    let base = html_escape::encode_text(settings.base_url.as_deref().unwrap_or("/"));
    let urls: String = paths.map(|path| format!("<url><loc>{base}{path}</loc></url>\n")).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{urls}</urlset>\n"
    )
}
