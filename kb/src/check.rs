//! The reviewer: everything that can be wrong with an entry that parses.

use std::collections::BTreeSet;

use buildlore_engine::draft::UNFILLED;
use buildlore_engine::examples::check_example;
use buildlore_engine::{
    DERIVED_NAMES, Entry, Fact, Knowledge, Lookup, Node, Role, Sign, clean_text, find_secret, placeholders,
};

use crate::problem::did_you_mean;
use crate::prose::is_safe_url;
use crate::{EntryFile, Library, Problem};

/// A cause must be told from other errors by at least this much fixed text, conditions included.
const MIN_LITERAL_BYTES: u32 = 5;

/// Lines of passing builds, and bare announcements of an error. No cause can be read from them.
const ORDINARY_OUTPUT: &str = "\
-- Looking for sys/event.h - not found
-- Performing Test HAVE_FLAG - Failed
-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)
-- Configuring done
checking for strlcpy... no
[ 42%] Building CXX object src/CMakeFiles/core.dir/error.cpp.o
gcc -O2 -Wall -Werror -c main.c -o main.o
main.c:3:7: warning: unused variable 'n' [-Wunused-variable]
main.c:9:1: error: something
fatal error: something
ERROR: something failed
Error: something
Compiling thiserror v2.0.0
Requirement already satisfied: numpy
100% tests passed, 0 tests failed out of 12
Traceback (most recent call last):
";

/// Every problem of the entries that were read from files, in the order of the files.
pub fn check(library: &Library, knowledge: &Knowledge) -> Vec<Problem> {
    let mut problems = library.problems.clone();
    let files: Vec<&EntryFile> = library.files.values().collect();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(threads).max(1));
        let reviews: Vec<_> = shares.map(|share| scope.spawn(|| review_all(share, library, knowledge))).collect();
        problems.extend(reviews.into_iter().flat_map(|review| review.join().expect("no review panicked")));
    });
    library.signal_sources.iter().for_each(|source| source.check(&mut problems));
    problems.sort();
    problems.dedup();
    problems
}

fn review_all(files: &[&EntryFile], library: &Library, knowledge: &Knowledge) -> Vec<Problem> {
    let mut problems = Vec::new();
    for source in files {
        let mut review = Review { source, knowledge, problems: &mut problems };
        review.names();
        review.references(library);
        review.provenance();
        review.text();
        if !source.entry.rule.patterns.is_empty() {
            review.patterns();
            review.captures();
            review.examples();
        }
    }
    problems
}

struct Review<'a> {
    source: &'a EntryFile,
    knowledge: &'a Knowledge,
    problems: &'a mut Vec<Problem>,
}

impl<'a> Review<'a> {
    fn report(&mut self, needle: &str, message: impl Into<String>, remedy: impl Into<String>) {
        self.problems.push(self.source.file.problem_with(needle, message, remedy));
    }

    /// The compiled entry, whose regexes the examples also use.
    fn entry(&self) -> &'a Entry {
        self.knowledge.entry(&self.source.entry.id).unwrap_or(&self.source.entry)
    }

    fn names(&mut self) {
        let entry = self.entry();
        for name in [&entry.id, &entry.area].into_iter().chain(&entry.aliases) {
            if name.is_empty() || !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')) {
                self.report(
                    &format!("\"{name}\""),
                    format!("`{name}` cannot be part of an address"),
                    "use lower-case letters, digits and hyphens",
                );
            }
        }
        for alias in &entry.aliases {
            if self.knowledge.entry(alias).is_some_and(|other| other.id != entry.id) || *alias == entry.id {
                self.report(
                    "aliases",
                    format!("the alias `{alias}` is already in use"),
                    "an alias is an id that no file has any more",
                );
            }
        }
    }

    fn references(&mut self, library: &Library) {
        let (entry, knowledge) = (self.entry(), self.knowledge);
        let replaces: fn(&Entry) -> &Vec<String> = |entry| &entry.replaces;
        for (field, targets) in [("replaces", replaces), ("explains", |entry| &entry.explains)] {
            for id in targets(entry).iter().filter(|id| knowledge.entry(id).is_none() && !library.disabled.contains(id))
            {
                let remedy = did_you_mean(
                    id,
                    knowledge.entries().iter().map(|entry| entry.id.as_str()),
                    "`buildlore list` shows the ids",
                );
                self.report(&format!("\"{id}\""), format!("`{field}` names `{id}`, which does not exist"), remedy);
            }
            let (mut reached, mut next) = (BTreeSet::new(), vec![entry]);
            while let Some(current) = next.pop() {
                next.extend(
                    targets(current).iter().filter(|id| reached.insert(*id)).filter_map(|id| knowledge.entry(id)),
                );
            }
            if reached.contains(&entry.id) {
                self.report(
                    field,
                    format!("`{field}` leads back to this entry"),
                    "keep it only in the more specific entry",
                );
            }
        }
        for lookup in entry.article.get().lookups() {
            let ids = knowledge.packages().iter().map(|package| package.id.as_str());
            if let Lookup::Package(id) = lookup
                && !ids.clone().any(|known| known == id)
            {
                self.report(
                    &format!("package={id}"),
                    format!("`{id}` is not in packages.toml"),
                    did_you_mean(id, ids, "add a row for it"),
                );
            }
        }
    }

    fn provenance(&mut self) {
        let sources = &self.entry().article.get().sources;
        match &self.source.reproduction {
            None if sources.is_empty() => self.report(
                "",
                "the entry has no source and no reproduction",
                "add `sources = [\"https://...\"]`, or a `## Reproduce` section",
            ),
            Some(reproduction) if sources.is_empty() && reproduction.proven_with().is_none() => {
                let remedy =
                    format!("run `buildlore verify {}` and commit its record, or add `sources`", self.source.entry.id);
                self.report(
                    "## Reproduce",
                    "the entry has no source, and no record that this reproduction passes",
                    remedy,
                );
            }
            _ => {}
        }
        if let Some(reproduction) = &self.source.reproduction {
            for file in reproduction
                .needs
                .conda
                .iter()
                .map(|name| reproduction.environment_file(name))
                .filter(|file| !file.is_file())
            {
                self.report(
                    "conda =",
                    format!("{} does not exist", file.display()),
                    "describe the environment in that file",
                );
            }
        }
        let is_address = |source: &&String| source.contains("://") || (source.contains(':') && !source.contains(' '));
        for source in sources.iter().filter(is_address).filter(|source| !is_safe_url(source)) {
            self.report(
                source,
                format!("the source `{source}` is not a safe link"),
                "give an `https://` address alone, or \"name version: path\"",
            );
        }
    }

    fn text(&mut self) {
        let file = &self.source.file;
        for (at, _) in file.text.match_indices(UNFILLED) {
            self.problems.push(file.problem(
                at,
                "a placeholder of the draft is not filled in",
                "replace it with your own words",
            ));
        }
        for (example, &offset) in self.entry().article.get().examples.iter().zip(&self.source.example_offsets) {
            if let Some(at) = find_secret(&example.log) {
                let offset = offset + file.text[offset..].find('\n').unwrap_or(0) + 1 + at;
                self.problems.push(file.problem(
                    offset,
                    "the example holds what looks like a secret",
                    "revoke it, and write `<secret>` in its place",
                ));
            }
        }
    }

    fn patterns(&mut self) {
        let entry = self.entry();
        let offset = |source: &str| self.source.file.text.find(source).unwrap_or(0);
        for pattern in entry.rule.all_patterns() {
            self.problems.extend(
                pattern.compile().err().map(|error| self.source.file.pattern_problem(offset(pattern.source()), &error)),
            );
        }
        let examples = entry.article.get().examples.iter().filter(|example| example.matches);
        let examples: Vec<String> = examples.map(|example| clean_text(&example.log) + "\n").collect();
        let has_context =
            !entry.rule.near.is_empty() || !entry.rule.requires.is_empty() || !entry.rule.given.is_empty();
        for pattern in entry.rule.patterns.iter().filter(|pattern| pattern.compile().is_ok()) {
            let is_vague = pattern.literal_bytes() < MIN_LITERAL_BYTES || pattern.is_match(ORDINARY_OUTPUT);
            if entry.role == Role::Cause && !has_context && is_vague && entry.infers.is_none() {
                self.report(
                    pattern.source(),
                    "this pattern is too broad: it would match ordinary output",
                    "include more of the message, or add `near`",
                );
            }
            if !examples.iter().any(|example| pattern.is_match(example)) {
                self.report(
                    pattern.source(),
                    "no example matches this pattern",
                    "add a ```log block for it; leave line prefixes out of patterns",
                );
            }
        }
    }

    fn captures(&mut self) {
        let entry = self.entry();
        let mut defined: Vec<&str> = entry.rule.all_patterns().flat_map(|pattern| pattern.capture_names()).collect();
        defined.extend(DERIVED_NAMES.iter().chain(entry.infers.iter().flat_map(|infers| infers.provides())));
        let mut subjects = Vec::new();
        let mut used: Vec<String> = entry.looks_up.iter().map(|(_, name)| name.clone()).collect();
        let mut deletes = None;
        let advice = Node::Item([vec![Node::Text(entry.title.clone())], entry.article.get().advice()].concat());
        advice.walk(&mut |node| {
            if let Node::When(condition, _) = node {
                subjects.extend(condition.subjects());
            }
            if let Node::Text(text) | Node::Code(text) | Node::CodeBlock { text, .. } = node {
                used.extend(placeholders(text).map(|(_, name)| name.to_owned()));
                let is_removal = |command: &&str| {
                    command.split(' ').any(|word| word == "rm") && placeholders(command).next().is_some()
                };
                deletes = deletes.or(text.split(['\n', ';', '&']).find(is_removal));
            }
        });
        for name in used.iter().filter(|name| !defined.contains(&name.as_str())) {
            let remedy = did_you_mean(name, defined.iter().copied(), &format!("add `(?<{name}>...)` to a pattern"));
            self.report(&format!("{name}}}}}"), format!("no pattern captures `{name}`"), remedy);
        }
        let facts = self.knowledge.signals().iter().filter(|signal| signal.sign == Sign::Fact);
        let facts: Vec<String> = facts.map(|signal| Fact::key(&signal.title)).collect();
        let known = || {
            facts
                .iter()
                .map(String::as_str)
                .chain(["system", "origin", "clang", "msvc", "appleclang"])
                .chain(defined.iter().copied())
        };
        for subject in subjects.into_iter().filter(|subject| !known().any(|known| known == *subject)) {
            let remedy = did_you_mean(subject, known(), "test a fact, a capture, `system` or `origin`");
            self.report(
                &format!("{subject} "),
                format!("a condition tests `{subject}`, which no log can show"),
                remedy,
            );
        }
        if let Some(command) = deletes {
            self.report(
                command,
                "a log could choose what this command deletes",
                "name the path in words, or as a `<placeholder>`",
            );
        }
    }

    fn examples(&mut self) {
        let entry = self.entry();
        for (example, &offset) in entry.article.get().examples.iter().zip(&self.source.example_offsets) {
            if example.source.is_some_and(|number| !(1..=entry.article.get().sources.len()).contains(&number)) {
                let remedy = "count the `sources` from 1, as in ```log source=1";
                self.problems.push(self.source.file.problem(
                    offset,
                    "the example names a source that is not listed",
                    remedy,
                ));
            }
            if let Err((message, remedy)) = check_example(self.knowledge, entry, example) {
                self.problems.push(self.source.file.problem(offset, message, remedy));
            }
        }
    }
}
