//! Whole logs of real builds, in `tests/logs`. Each folder's `expected.toml` says what is right, and `answers.tsv`
//! records what buildlore says, so that a pull request's diff shows every answer that it changes.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::support::*;

/// The least share of failed builds whose first finding is on a line that states the cause, in percent.
const LEAST_RIGHT: usize = 96;

#[derive(Deserialize)]
struct Expected {
    #[serde(default)]
    passes: bool,
    #[serde(default)]
    lines: Vec<u64>,
}

fn is_right(expected: &Expected, answer: &Value) -> bool {
    let evidence = &answer["findings"][0]["evidence"][0];
    let shown = evidence["line"].as_u64().unwrap_or(0)..=evidence["last_line"].as_u64().unwrap_or(0);
    match answer["verdict"] == "clean" {
        true => expected.passes,
        false => expected.lines.iter().any(|line| shown.contains(line)),
    }
}

#[test]
fn whole_logs_get_their_recorded_answers() {
    let root = format!("{ROOT}/tests/logs");
    let answers = Sandbox::new().run(&format!("scan --format json {root}")).json();
    let (mut rows, mut failed, mut right) = (Vec::new(), 0, 0);
    let mut labels: BTreeMap<String, BTreeMap<String, Expected>> = BTreeMap::new();
    for answer in &answers {
        let Some(name) = answer["file"].as_str().unwrap()[root.len() + 1..].strip_suffix(".log.xz") else { continue };
        let (folder, case) = name.split_once('/').unwrap();
        let read =
            || toml::from_str(&std::fs::read_to_string(format!("{root}/{folder}/expected.toml")).unwrap()).unwrap();
        let expected = &labels.entry(folder.to_owned()).or_insert_with(read)[case];
        assert_eq!(answer["verdict"] == "clean", expected.passes, "{name}");
        let (verdict, entry, line) = if expected.passes { ("clean", "", 0) } else { lead(answer) };
        let is_right = is_right(expected, answer);
        failed += usize::from(!expected.passes);
        right += usize::from(!expected.passes && is_right);
        rows.push(format!("{name}\t{verdict}\t{entry}\t{line}\t{}\n", if is_right { "right" } else { "WRONG" }));
    }
    assert_eq!(rows.len(), labels.values().map(BTreeMap::len).sum::<usize>());
    println!("{} passing builds are clean; of {failed} failed ones, {right} lead with the cause", rows.len() - failed);
    assert!(100 * right >= LEAST_RIGHT * failed, "only {right} of {failed} are right");

    let record = format!("{root}/answers.tsv");
    if std::env::var_os("RECORD_ANSWERS").is_some() {
        std::fs::write(&record, rows.concat()).unwrap();
    }
    let recorded = std::fs::read_to_string(record).unwrap();
    let changes: Vec<String> = rows
        .iter()
        .filter(|row| !recorded.split_inclusive('\n').any(|old| old == *row))
        .map(|row| {
            let name = row.split_inclusive('\t').next().unwrap();
            format!("- {}\n+ {row}", recorded.lines().find(|old| old.starts_with(name)).unwrap_or_default())
        })
        .collect();
    assert!(changes.is_empty(), "These answers changed. If that is meant, run `make answers`.\n{}", changes.concat());
}

#[test]
fn every_alternative_of_a_built_in_signal_is_a_pattern_of_its_own() {
    // `check` asks for an example of each pattern, so this makes it ask for one of each alternative.
    let mut library = buildlore_kb::Library::default();
    library.add_folder(buildlore_kb::BUILT_IN.as_ref());
    for pattern in library.compile().signals().iter().flat_map(|signal| &signal.rule.patterns) {
        let syntax = regex_syntax::ast::parse::Parser::new().parse(pattern.source()).unwrap();
        assert!(!matches!(syntax, regex_syntax::ast::Ast::Alternation(_)), "{}", pattern.source());
    }
}

#[test]
fn no_built_in_pattern_slows_every_scan() {
    let mut library = buildlore_kb::Library::default();
    library.add_folder(buildlore_kb::BUILT_IN.as_ref());
    let knowledge = library.compile();
    let entries = knowledge.entries().iter().filter(|entry| entry.infers.is_none()).map(|entry| &entry.rule);
    let signals = knowledge.signals().iter().filter(|signal| signal.sign.is_sought()).map(|signal| &signal.rule);
    let sought = entries.chain(signals).flat_map(|rule| [&rule.patterns, &rule.requires, &rule.given, &rule.unless]);
    let slow: Vec<&str> = sought.flatten().filter(|pattern| pattern.slows_every_scan()).map(|p| p.source()).collect();
    assert!(slow.is_empty(), "give each alternative five fixed characters in a row: {slow:#?}");
}
