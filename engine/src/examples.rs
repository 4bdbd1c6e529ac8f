//! Runs an entry's examples. The checker and the browser share this, so they cannot disagree.

use crate::{Entry, Example, Finding, Knowledge, Role, diagnose};

/// Why `log` does not rank `entry` first, if it does not.
pub fn check_leads(knowledge: &Knowledge, entry: &Entry, log: &str) -> Result<(), String> {
    let findings = diagnose(knowledge, log.as_bytes()).findings;
    // An index may know more of an example than its entry does.
    let refines = |other: &Entry| other.infers.is_some() && other.replaces.contains(&entry.id);
    let is_ours = |finding: &Finding| {
        let found = finding.entry.as_ref().and_then(|id| knowledge.entry(id));
        found.is_some_and(|found| found.id == entry.id || refines(found)) && finding.role == entry.role
    };
    // A decoy never leads, so it only has to be named.
    if findings.iter().take(if entry.role == Role::Harmless { usize::MAX } else { 1 }).any(is_ours) {
        return Ok(());
    }
    Err(match findings.first() {
        None => "nothing matches it".to_owned(),
        Some(lead) if lead.entry.as_ref() == Some(&entry.id) => {
            "the rest of it says that the build recovered".to_owned()
        }
        Some(Finding { entry: Some(winner), .. }) => format!("the entry `{winner}` wins it"),
        Some(lead) => format!("an unexplained error wins it: `{}`", lead.evidence[0].text),
    })
}

/// What is wrong with an example, and what to do about it.
pub fn check_example(knowledge: &Knowledge, entry: &Entry, example: &Example) -> Result<(), (String, &'static str)> {
    if !example.matches {
        let findings = diagnose(knowledge, example.log.as_bytes()).findings;
        if findings.iter().any(|finding| finding.entry.as_ref() == Some(&entry.id)) {
            return Err(("this near miss matches".to_owned(), "narrow the pattern, or add `not_near` or `unless`"));
        }
        return Ok(());
    }
    check_leads(knowledge, entry, &example.log).map_err(|why| {
        let remedy =
            "make a pattern match the line that states the failure, or name the more general entry in `replaces`";
        (format!("this example does not rank the entry first: {why}"), remedy)
    })?;
    let flattened = crate::clean_text(&example.log).replace('\n', " ");
    check_leads(knowledge, entry, &flattened).map_err(|why| {
        (
            format!("flattened onto one line, this example fails: {why}"),
            "do not lean on `^`, `$`, `\\n` or a greedy `.*`",
        )
    })
}
