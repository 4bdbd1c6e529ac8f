//! Starts an entry from lines of a log.

use serde::{Deserialize, Serialize};

use crate::redact::is_masked;
use crate::{Diagnosis, Entry, Knowledge, Pattern, PatternError, Redactor, clean_text, diagnose, fenced};

/// Starts the text that a draft's author has yet to replace.
pub const UNFILLED: &str = "TODO:";
/// The most lines that a draft's example holds.
pub const MAX_EXAMPLE_LINES: u64 = 40;
/// A longer line is cut once it has been redacted, so callers should read well past this.
pub const MAX_LINE_BYTES: usize = 2000;
const MAX_PATTERN_WORDS: usize = 14;
const ID_WORDS: usize = 6;
const ANY_WORD: &str = r"\S+";

/// The fields of the page's form, which `buildlore new` leaves for an editor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub id: String,
    pub area: String,
    pub title: String,
    pub pattern: String,
    pub summary: String,
    pub fix: String,
    pub source: String,
    pub example: String,
    /// The entry that explains these lines today.
    pub replaces: Option<String>,
}

impl Draft {
    /// The pattern comes from the line that states the error, and the example is redacted. `None` if `lines` is blank.
    pub fn from_lines(knowledge: &Knowledge, lines: &str, log: &Diagnosis) -> Option<Self> {
        let lines = clean_text(lines);
        let redacted = log.redactor([lines.as_str()]).redact(&lines);
        let shortened = redacted.lines().map(|line| &line[..line.floor_char_boundary(MAX_LINE_BYTES)]);
        let example = shortened.collect::<Vec<_>>().join("\n");
        let diagnosis = diagnose(knowledge, example.as_bytes());
        let lead = diagnosis.lead();
        let stated = lead.and_then(|lead| {
            example.lines().skip(lead.evidence[0].line as usize - 1).take(2).find(|line| !line.ends_with(':'))
        });
        let message = without_location(stated.or_else(|| example.lines().max_by_key(|line| line.len()))?);
        let words: Vec<(&str, String)> =
            message.split(' ').take(MAX_PATTERN_WORDS).map(|word| (word, generalise(word))).collect();
        let kept = words.iter().filter(|(_, pattern)| !pattern.contains(ANY_WORD));
        let is_telling = |word: &&str| {
            word.starts_with(|c: char| c.is_ascii_alphabetic())
                && !["error", "fatal"].contains(&word.to_ascii_lowercase().as_str())
        };
        let id: Vec<&str> = kept
            .flat_map(|(word, _)| word.split(|c: char| !c.is_ascii_alphanumeric()))
            .filter(is_telling)
            .take(ID_WORDS)
            .collect();
        let pattern = words.iter().map(|(_, pattern)| pattern.as_str()).collect::<Vec<_>>().join(" ");
        let known = lead.and_then(|lead| knowledge.entry(lead.entry.as_ref()?));
        Some(Self {
            id: if id.is_empty() { "new-entry".to_owned() } else { id.join("-").to_ascii_lowercase() },
            area: known.map_or("build", |entry| &entry.area).to_owned(),
            pattern: pattern.trim_start_matches(r"\S+ ").trim_end_matches(r" \S+").to_owned(),
            replaces: known.map(|entry| entry.id.clone()),
            example,
            ..Self::default()
        })
    }

    /// The draft as it may be shared, whatever has been typed or pasted into it.
    #[must_use]
    pub fn redacted(&self) -> Self {
        let mut draft = self.clone();
        let Self { title, pattern, summary, fix, source, example, id, .. } = &mut draft;
        let mut texts = [title, pattern, summary, fix, source, example, id];
        let redactor = Redactor::knowing(texts.iter().map(|text| text.as_str()));
        texts.iter_mut().for_each(|text| **text = redactor.redact(text));
        draft
    }

    /// `knowledge` as it would be with this entry in it.
    pub fn added_to(&self, knowledge: &Knowledge) -> Result<Knowledge, PatternError> {
        let mut entry =
            Entry { id: self.id.clone(), replaces: self.replaces.iter().cloned().collect(), ..Entry::default() };
        let pattern = Pattern::new(&self.pattern)?.searchable()?;
        pattern.compile()?;
        entry.rule.patterns.push(pattern);
        let others = knowledge.entries().iter().filter(|other| other.id != self.id).cloned();
        Ok(Knowledge::new(others.chain([entry]).collect(), knowledge.signals().to_vec(), Vec::new()))
    }

    /// The entry's file. `buildlore check` refuses it until every placeholder is replaced.
    pub fn to_markdown(&self) -> String {
        let filled = |text: &str, prompt: &str| {
            if text.trim().is_empty() { format!("{UNFILLED} {prompt}") } else { text.trim().to_owned() }
        };
        let source = filled(&self.source, "the https address of a report or doc that you opened");
        let mut fields = vec![
            // A TOML literal string cannot hold three quotes in a row.
            format!("patterns = ['''{}''']", self.pattern.replace("'''", r"''\x27")),
            format!("sources = [\"{}\"]", source.replace('\\', "\\\\").replace('"', "\\\"")),
        ];
        fields.extend(self.replaces.iter().map(|id| format!("replaces = [\"{id}\"]")));
        format!(
            "{}\n# {}\n\n{}\n\n## Fix\n\n{}\n\n## Examples\n\n{}\n",
            fenced("toml", &fields.join("\n")),
            filled(&self.title, "what broke, in plain words"),
            filled(&self.summary, "one or two sentences that a tired reader can act on"),
            filled(&self.fix, "the likeliest fix first, with its command"),
            fenced("log", &self.example),
        )
    }
}

/// Drops a leading `src/a.c:12:3:` or `a.cpp(12):`.
fn without_location(line: &str) -> &str {
    let is_location = |place: &str| {
        !place.contains(' ') && place.trim_end_matches([')', ']']).ends_with(|c: char| c.is_ascii_digit())
    };
    line.split_once(": ").filter(|(place, _)| is_location(place)).map_or(line, |(_, message)| message)
}

/// A regex for the word that also fits other paths, numbers and hashes.
fn generalise(word: &str) -> String {
    if word.contains(['/', '\\']) || is_masked(word) {
        return ANY_WORD.to_owned();
    }
    let mut pattern = String::new();
    for run in word.chars().collect::<Vec<_>>().chunk_by(|a, b| a.is_ascii_alphanumeric() == b.is_ascii_alphanumeric())
    {
        let has_digit = run.iter().any(char::is_ascii_digit);
        if run.iter().all(char::is_ascii_digit) {
            pattern.push_str(r"\d+");
        } else if has_digit
            && (run.starts_with(&['0', 'x']) || (run.len() >= 7 && run.iter().all(char::is_ascii_hexdigit)))
        {
            pattern.push_str(r"\w+");
        } else {
            pattern
                .extend(run.iter().flat_map(|&c| r".+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c])));
        }
    }
    while pattern.contains(r"\d+\.\d+") {
        pattern = pattern.replace(r"\d+\.\d+\.\d+", r"[\d.]+").replace(r"\d+\.\d+", r"[\d.]+");
    }
    pattern
}
