//! A diagnosis as it may be shared.

use super::{Diagnosis, Evidence};
use crate::{Knowledge, Redactor};

impl Diagnosis {
    /// Knows all that this log gave away, for text that is shared with the diagnosis, such as the log's name.
    pub fn redactor<'a>(&'a self, shared_with: impl IntoIterator<Item = &'a str>) -> Redactor {
        let evidence = self.findings.iter().flat_map(|finding| &finding.evidence);
        let facts = self.environment.iter().map(|fact| fact.value.as_str());
        let private = self.private_lines.iter().map(String::as_str);
        Redactor::knowing(evidence.map(|evidence| &*evidence.uncut.text).chain(facts).chain(private).chain(shared_with))
    }

    /// With everything from the log redacted. Titles and advice are filled in again from the redacted captures.
    #[must_use]
    pub fn redacted(&self, knowledge: &Knowledge, redactor: &Redactor) -> Self {
        let mut shared = Self { private_lines: Vec::new(), ..self.clone() };
        for finding in &mut shared.findings {
            for value in finding.captures.values_mut() {
                *value = in_context(value, &finding.evidence, redactor);
            }
            let origin =
                finding.origin.iter_mut().flat_map(|origin| [&mut origin.name].into_iter().chain(&mut origin.version));
            origin.for_each(|part| *part = redactor.redact(part));
            finding.evidence = finding.evidence.iter().map(|evidence| evidence.redacted(redactor)).collect();
            finding.title = redactor.redact(&finding.title);
            finding.passage = Default::default();
        }
        shared.fill_in(knowledge);
        let facts = shared.environment.iter_mut().flat_map(|fact| [&mut fact.name, &mut fact.value]);
        let changes = shared.changes.iter_mut().flat_map(|change| change.good.iter_mut().chain(&mut change.now));
        facts.chain(changes).for_each(|value| *value = redactor.redact(value));
        shared
    }
}

/// A capture may be only part of a secret, so it is judged where it stood. The most cautious reading wins.
fn in_context(value: &str, evidence: &[Evidence], redactor: &Redactor) -> String {
    let captured = value.trim_end_matches(['…', '\u{fffd}']);
    let places = evidence.iter().flat_map(|Evidence { uncut, .. }| {
        let flat = uncut.text.replace('\n', " ");
        let starts: Vec<usize> = flat.match_indices(captured).map(|(start, _)| start).collect();
        let shown = starts.into_iter().filter(|start| uncut.shown.contains(start));
        shown.map(|start| redactor.redact_part(&uncut.text, start..start + captured.len()).replace('\n', " "))
    });
    places.take(8).find(|redacted| redacted != captured).unwrap_or_else(|| redactor.redact(value))
}
