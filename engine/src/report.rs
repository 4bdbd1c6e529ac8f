//! What a user sends to other people: a Markdown report, and words for a web search.

use std::fmt::Write;

use crate::redact::is_masked;
use crate::{Diagnosis, Knowledge, code_span, fenced};

const MAX_CAUSES: usize = 5;
const MAX_SEARCH_WORDS: usize = 24;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The log's name.
    pub file: Option<&'a str>,
    /// Where the site is, ending in `/`. Entries are linked when it is known.
    pub site_url: Option<&'a str>,
    /// A sentence about each file beside this one that was not scanned.
    pub skipped: &'a [String],
    pub keep_private_text: bool,
}

/// The diagnosis as Markdown for an issue or a chat. Text from a log goes only into code, where it cannot become a
/// link or mention anyone.
pub fn markdown(knowledge: &Knowledge, diagnosis: &Diagnosis, options: Options) -> String {
    let redactor = (!options.keep_private_text).then(|| diagnosis.redactor(options.file));
    let redacted = redactor.as_ref().map(|redactor| diagnosis.redacted(knowledge, redactor));
    let diagnosis = redacted.as_ref().unwrap_or(diagnosis);
    let shared = |text: &str| redactor.as_ref().map_or(text.to_owned(), |redactor| redactor.redact(text));
    let mut report = format!("## {}\n\n", diagnosis.headline());
    let mut paragraph = |text: &str| writeln!(report, "{text}\n").expect("writing to a string");
    options.file.iter().for_each(|file| paragraph(&format!("Log: {}", code_span(&shared(file)))));
    options.skipped.iter().for_each(|note| paragraph(&format!("Not scanned: {}", code_span(&shared(note)))));
    diagnosis.hint.iter().for_each(|hint| paragraph(hint));

    let sections = diagnosis.sections(MAX_CAUSES);
    for finding in sections.main {
        let repeats = if finding.count > 1 { format!(" ({} times)", finding.count) } else { String::new() };
        paragraph(&format!("### {}{repeats}", code_span(&finding.title)));
        let lines: Vec<String> =
            finding.evidence.iter().take(3).map(|evidence| format!("{}: {}", evidence.line, evidence.text)).collect();
        paragraph(&fenced("text", &lines.join("\n")));
        finding
            .origin
            .iter()
            .for_each(|origin| paragraph(&format!("In the dependency {}", code_span(&origin.describe()))));
        if let Some(id) = &finding.entry {
            paragraph(&finding.advice);
            paragraph(
                &options.site_url.map_or(format!("Entry: `{id}`"), |site| format!("Entry: [{id}]({site}e/{id}/)")),
            );
        }
    }
    let mut list = |heading: &str, items: Vec<String>| {
        if !items.is_empty() {
            paragraph(&format!("### {heading}\n\n- {}", items.join("\n- ")));
        }
    };
    for (heading, findings) in sections.lesser {
        let firsts = findings.iter().map(|finding| &finding.evidence[0]);
        list(
            heading,
            firsts.map(|evidence| format!("Line {}: {}", evidence.line, code_span(&evidence.text))).collect(),
        );
    }
    list("Changed since the good log", diagnosis.changes.iter().map(|change| code_span(&change.describe())).collect());
    list(
        "Environment",
        diagnosis.environment.iter().map(|fact| code_span(&format!("{} {}", fact.name, fact.value))).collect(),
    );
    report.trim_end().to_owned() + "\n"
}

/// The leading error, redacted, and without the paths, hashes and line numbers that no other report would share.
pub fn search_words(knowledge: &Knowledge, diagnosis: &Diagnosis) -> String {
    let is_particular = |word: &str| {
        let has_hash = word
            .split(|c: char| !c.is_ascii_hexdigit())
            .any(|run| run.len() >= 8 && run.contains(|c: char| c.is_ascii_digit()));
        let is_location = word.trim_end_matches([':', ')', ']']).ends_with(|c: char| c.is_ascii_digit())
            && word.ends_with(':')
            && word.contains('.');
        let is_path = word.contains('\\')
            || word.matches('/').count() > 1
            || word.trim_start_matches(['\'', '"']).starts_with(['/', '~']);
        has_hash || is_location || is_masked(word) || is_path
    };
    let shared = diagnosis.redacted(knowledge, &diagnosis.redactor([]));
    let redacted = shared.lead().map_or(String::new(), |lead| lead.evidence[0].text.replace('…', ""));
    redacted.split_whitespace().filter(|word| !is_particular(word)).take(MAX_SEARCH_WORDS).collect::<Vec<_>>().join(" ")
}
