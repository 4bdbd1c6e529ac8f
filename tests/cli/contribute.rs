use crate::support::*;

#[test]
fn a_draft_is_general_redacted_and_passes_once_filled_in() {
    let line = |user: &str, number: u32| {
        format!("/home/{user}/a.c:3:7: error: widget {number} in /home/{user}/w.cfg has checksum 9f8e7d6c{number}\n")
    };
    let sandbox =
        Sandbox::new().with("log", format!("cc a.c\n{}{MAKE_FAILED}", line("jo", 12))).with("other", line("al", 7));
    sandbox.run("new --from log --output kb/widget.md").says(0, "Wrote kb/widget.md");
    let draft = sandbox.read("kb/widget.md");
    assert!(draft.contains(r"widget \d+ in \S+ has checksum \w+") && !draft.contains("/jo/"), "{draft}");
    sandbox.run("check kb").says(1, "not filled in");

    sandbox.write(
        "kb/widget.md",
        draft
            .replace("TODO: the https address of a report or doc that you opened", "https://example.org/")
            .replace("TODO:", "Done:"),
    );
    sandbox.run("check kb").says(0, "0 problems");
    assert_eq!(lead(&sandbox.run("scan --kb kb --format json other").json()[0]), ("known", "widget", 1));
}

#[test]
fn a_draft_never_overwrites_a_file() {
    let sandbox = Sandbox::new().with("log", UNEXPLAINED).with("mine.md", "precious");
    sandbox.run("new --from log --output mine.md").says(2, "already exists");
    assert_eq!(sandbox.read("mine.md"), "precious");
}

#[test]
fn lines_can_be_named() {
    let sandbox = Sandbox::new().with("log", "one\nthe widget went missing\nthree\n");
    sandbox.run("new --from log").says(2, "--lines");
    sandbox.run("new --from log --lines 9").says(2, "the log has 3");
    sandbox.run("new --from log --lines 2").says(0, "Wrote the-widget-went-missing.md");
}

#[test]
#[cfg(unix)]
fn a_draft_is_written_whole_or_not_at_all() {
    let sandbox = Sandbox::new().with("log", UNEXPLAINED);
    let new = |setup: &str| {
        let script = format!("{setup}; {BINARY} new --from log --output kb/draft.md");
        finish(sandbox.command("bash").args(["-c", &script]), b"")
    };
    // A limit on file size fails writes as a full disk does.
    new("trap '' XFSZ; ulimit -f 0").says(2, "cannot write kb/draft.md");
    assert_eq!(sandbox.path("kb").read_dir().unwrap().count(), 0);
    new("umask 022").says(0, "Wrote");
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&sandbox.path("kb/draft.md").metadata().unwrap()) & 0o777, 0o644);
}
