//! Each mistake that an author can make, and the message that they see.

use crate::support::*;

const PATTERN: &str = r"frobnicator is (?<state>\w+) down";

#[test]
fn each_mistake_is_reported_with_its_line_and_a_remedy() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let source = "sources = [\"https://example.org/frobnicator\"]";
    let with_field = |field: &str| format!("{source}\n{field}");
    for (from, to, line, message) in [
        (source, with_field("tag = []").as_str(), 4, "unknown field `tag`\n  remedy: did you mean `tags`?"),
        (source, &with_field("role = “cause”"), 4, "curly quotes"),
        (source, &with_field("replaces = [\"missing-headr\"]"), 4, "did you mean `missing-header`?"),
        (source, &with_field("replaces = [\"frob\"]"), 4, "leads back to this entry"),
        (source, &with_field("aliases = [\"../x\"]"), 4, "cannot be part of an address"),
        (source, &with_field("within = 99"), 4, "more than 60"),
        (source, "", 1, "no source and no reproduction"),
        ("https://example.org", "javascript:", 3, "not a safe link"),
        (PATTERN, "frobnicator (is", 2, "unclosed group"),
        (PATTERN, r"\w+ is", 2, "no usable literal"),
        (PATTERN, "error: (?<state>.+)", 2, "too broad"),
        (PATTERN, r"frobnicator (?<state>(\w{900}){900})", 2, "too large"),
        ("down''']", "down''', '''never printed''']", 2, "no example matches this pattern"),
        ("--flip {{state}}", "--flip {{stat}}", 11, "no pattern captures `stat`"),
        ("frob --flip", "rm -rf", 11, "could choose what this command deletes"),
        ("Turn it over.", "<script>alert(1)</script>", 7, "raw HTML"),
        ("Turn it over.", "[Turn](javascript:alert(1)) it.", 7, "not safe"),
        ("Turn it over.", "TODO: say", 7, "not filled in"),
        ("Turn it over.", "{{install package=zlibb}}", 7, "did you mean `zlib`?"),
        ("## Fix", "## Remedy", 9, "unknown section"),
        ("# The frobnicator is {{state}} down\n", "", 4, "no title"),
        ("upside down\n", &format!("upside down {token}\n"), 16, "secret"),
        ("```log\n", &format!("```log\n{NO_HEADER}"), 15, "the entry `missing-header` wins it"),
        ("```log\n", &format!("```log miss\n{UNEXPLAINED}```\n```log\n"), 15, "near miss matches"),
        ("```log\n", "```text\n", 15, "would never be run"),
    ] {
        let ran = Sandbox::new().with("kb/frob.md", ENTRY.replace(from, to)).run("check kb");
        ran.says(1, message);
        let problems: Vec<&str> = ran.out.split("kb/frob.md:").collect();
        let reported = problems.iter().any(|problem| {
            problem.starts_with(&format!("{line}: ")) && problem.contains(message) && problem.contains("remedy: ")
        });
        assert!(reported, "{message} should be on line {line}:\n{}", ran.out);
    }
}

#[test]
fn all_problems_come_in_one_run_and_as_annotations_on_github() {
    let sandbox = Sandbox::new()
        .with("kb/a.md", ENTRY.replace("Turn", "<b>").replace("sources", "source"))
        .with("kb/b.md", "# No block");
    let ran = finish(sandbox.command(BINARY).args(["check", "kb"]).env("GITHUB_ACTIONS", "true"), b"");
    ran.says(1, "::error file=kb/a.md,line=3::unknown field")
        .says(1, "::error file=kb/a.md,line=7::raw HTML")
        .says(1, "file=kb/b.md,line=1::");
}

#[test]
fn entries_as_editors_save_them_are_fine() {
    let utf16: Vec<u8> = format!("\u{feff}{ENTRY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{feff}\n{}", ENTRY.replace('\n', "\r\n")).into_bytes(),
        ENTRY.replace('\n', "  \n").replace("# ", "#\u{a0}").trim_end().into(),
        utf16,
    ] {
        Sandbox::new().with("kb/frob.md", saved).run("check kb").says(0, "1 entry checked, 0 problems");
    }
}

#[test]
fn the_documented_entry_passes() {
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/entries.md")).unwrap();
    let entry = manual.split("~~~~").nth(1).unwrap().strip_prefix("markdown\n").unwrap();
    let sandbox =
        Sandbox::new().with("kb/documented.md", entry).with("buildlore.toml", "kb = ['kb']\nbuilt_in = false");
    sandbox.run("check").says(1, "no record that this reproduction passes").says(1, ", 1 problem");
}

#[test]
fn stricter_demands_fail_an_entry_only_when_asked_for() {
    for (from, to, complaint) in [
        ("sources", "role = 'harmless'\nsources", "has no near miss"),
        ("# The frobnicator", "# On Windows the frobnicator", "the title names Windows"),
        ("# The frobnicator", "# In Frob 2.1 the frobnicator", "the title names 2.1"),
        ("Run `frob", "Otherwise run `frob", "leans on the summary"),
    ] {
        let sandbox = Sandbox::new().with("kb/frob.md", ENTRY.replace(from, to));
        sandbox.run("check kb").says(0, "0 problems");
        sandbox.run("check --strict kb").says(1, complaint);
    }
    Sandbox::new().with("kb/frob.md", ENTRY).run("check --strict kb").says(0, "0 problems");
}
