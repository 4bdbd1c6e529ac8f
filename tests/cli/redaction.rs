//! What is shared holds no secret, and all that a reader needs. The cases are made up.

use crate::support::*;

#[test]
fn no_six_characters_of_a_secret_reach_a_report_an_annotation_or_a_draft() {
    for case in cases("secrets") {
        let sandbox = Sandbox::new().with("log", case["log"].as_str().unwrap());
        let report = sandbox.run("scan --format markdown log").out;
        for needed in case["keep"].as_array().unwrap() {
            assert!(report.contains(needed.as_str().unwrap()), "{}: {needed} is lost in\n{report}", case["id"]);
        }
        let Some(secret) = case["secret"].as_str() else { continue };
        let lines = case["log"].as_str().unwrap().lines().count();
        sandbox.run(&format!("new --from log --lines 1-{lines} --output draft.md")).says(0, "Wrote");
        let shared = report + &sandbox.run("scan --format github log").out + &sandbox.read("draft.md");
        for piece in secret.chars().collect::<Vec<_>>().windows(6).map(String::from_iter) {
            assert!(!shared.contains(&piece), "{}: {piece} shows in\n{shared}", case["id"]);
        }
    }
}

#[test]
fn what_another_line_gives_away_is_masked_in_the_error_and_in_the_files_name() {
    let log = "+ export DB_PASSWORD=sunshine USER=jsmith\nstep\nerror: jsmith may not connect as sunshine\n";
    let sandbox = Sandbox::new().with("jsmith.log", log).with("other.log", NO_HEADER);
    for format in ["markdown", "github"] {
        let ran = sandbox.run(&format!("scan --format {format} jsmith.log other.log"));
        assert!(!ran.says(0, "<user> may not connect as <secret>").out.contains("jsmith"), "{}", ran.out);
    }
}
