//! Text from a log stays text, and private text stays private.

use crate::support::*;

#[test]
fn no_escape_code_of_the_log_reaches_the_terminal() {
    let sandbox =
        Sandbox::new().with("a\x1b[2J", "a.c:1:1: error: \x1b]0;title\x07 \u{9b}2J \x1bc odd\n").with("b", NO_HEADER);
    let ran = sandbox.run("scan a\x1b[2J b");
    assert!(!ran.says(0, "odd").out.contains(['\x1b', '\x07', '\u{9b}']));
    let forced = |no_color: &str| {
        finish(sandbox.command(BINARY).args(["scan", "b"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color), b"")
            .out
    };
    assert!(forced("").contains('\x1b') && !forced("1").contains('\x1b'));
}

#[test]
fn a_capture_cannot_change_a_command() {
    let sandbox = Sandbox::new()
        .with("kb/frob.md", ENTRY.replace(r"\w+", r"\S+"))
        .with("log", "error: frobnicator is $(id);x down\n");
    let answer = sandbox.run("scan --kb kb --format json log").json().remove(0);
    assert!(answer["findings"][0]["advice"].as_str().unwrap().contains("`frob --flip <state>`"));
    assert_eq!(answer["findings"][0]["title"], "The frobnicator is $(id);x down");
}

#[test]
fn a_capture_enters_a_command_only_as_the_kind_that_the_entry_meant() {
    let entry = ENTRY.replace(r"\w+", r"\S+").replace("state", "package");
    let advice = |entry: &str, name: &str| {
        let sandbox =
            Sandbox::new().with("kb/frob.md", entry).with("log", format!("error: frobnicator is {name} down\n"));
        sandbox.run("scan --kb kb --format json log").json()[0]["findings"][0]["advice"].as_str().unwrap().to_owned()
    };
    assert!(advice(&entry, "@scope/name").contains("`frob --flip @scope/name`"));
    for name in ["https://example.org/x.tgz", "--registry=example.org", "someone/repository", "x.tgz"] {
        assert!(advice(&entry, name).contains("`frob --flip <package>`"), "{name}");
    }
    let declared = entry.replace("sources", "captures = { package = 'import-path' }\nsources");
    assert!(advice(&declared, "example.org/a/b").contains("`frob --flip example.org/a/b`"));
}

#[test]
fn a_capture_cannot_become_a_workflow_command() {
    let entry = ENTRY.replace(r"\w+", r"\S+").replace("# The frobnicator is {{state}} down", "# {{state}} is down");
    let ran = Sandbox::new()
        .with("kb/frob.md", entry)
        .with("log", "error: frobnicator is ::stop-commands::x down\n")
        .run("scan --kb kb log");
    assert!(!ran.says(0, "stop-commands").out.lines().any(|line| line.trim_start().starts_with("::")));
}

#[test]
fn reports_and_annotations_are_redacted_and_escaped() {
    let log = "/home/jo/a.c:1:1: error: 100% ``` <b> ##[warning]x at https://jo:hunter2@10.1.2.3/ with 1.3.27642.40\n";
    let sandbox = Sandbox::new().with("log", log);
    for format in ["markdown", "github"] {
        let out = sandbox.run(&format!("scan --format {format} log")).says(0, "1.3.27642.40").out.clone();
        assert!(!["hunter2", "10.1.2.3", "/jo/", "##["].iter().any(|private| out.contains(private)), "{out}");
    }
    let annotation = sandbox.run("scan --format github log").out;
    assert!(
        annotation.starts_with("::error title=") && annotation.contains("100%25") && annotation.lines().count() == 1
    );
    sandbox.run("scan --format markdown --no-redact log").says(0, "hunter2");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let script = format!("set -o pipefail; {BINARY} list | head -1");
    let ran = finish(Sandbox::new().command("bash").args(["-c", &script]), b"");
    assert_eq!((ran.code, ran.err.as_str(), ran.out.lines().count()), (0, "", 1));
}

#[test]
fn entries_can_be_listed_shown_and_completed() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run("list --format json").json().remove(0);
    let entry =
        listed["entries"].as_array().unwrap().iter().find(|entry| entry["entry"] == "library-not-found").unwrap();
    assert_eq!(
        (&entry["area"], &entry["role"], &entry["reproduced"]),
        (&"linker".into(), &"cause".into(), &true.into())
    );
    sandbox.run("show library-not-found").says(0, "Reproduced and fixed with");
    sandbox.run("show library-not-fund").says(2, "library-not-found");
    sandbox.run("completions bash").says(0, "--baseline");
}
