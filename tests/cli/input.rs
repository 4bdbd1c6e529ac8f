//! Files, folders, archives and abuse.

use crate::support::*;

#[test]
fn bad_input_gets_a_clear_message() {
    let archive = zip(&[("a.txt", NO_HEADER.repeat(50).as_bytes())]);
    let mut random = fastrand::Rng::with_seed(1);
    let sandbox = Sandbox::new()
        .with("empty", "")
        .with("random", std::iter::repeat_with(|| random.u8(..)).take(50_000).collect::<Vec<u8>>())
        .with("cut.gz", &gzip(NO_HEADER.as_bytes())[..16])
        .with("cut.zip", &archive[..archive.len() / 2])
        .with("pictures.zip", zip(&[("a.png", b"\x89PNG\x01\x02\x03\x04")]));
    for (file, message) in [
        ("empty", "empty is empty"),
        ("missing", "missing could not be read"),
        ("random", "is a binary file"),
        (BINARY, "is a binary file"),
        ("cut.gz", "damaged"),
        ("cut.zip", "damaged"),
        ("pictures.zip", "no log in it"),
    ] {
        assert_eq!(sandbox.run(&format!("scan --format json {file}")).says(2, message).out, "");
    }
}

#[test]
fn input_past_the_limits_is_refused() {
    let sandbox = Sandbox::new().with("bomb.gz", gzip(&vec![b'a'; 8 << 20]).repeat(64));
    sandbox.run("scan bomb.gz").says(2, "expands to more than");
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(5 << 30).unwrap();
    sandbox.run("scan huge").says(2, "more than 4 GiB");
}

#[test]
fn floods_of_errors_give_a_bounded_answer_in_bounded_memory() {
    let word = |n: u32| n.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let distinct: String = (0..300_000).map(|n| format!("a.c:1:1: error: thing {} is wrong\n", word(n))).collect();
    let sandbox = Sandbox::new()
        .with("distinct", distinct)
        .with("copies", NO_HEADER.repeat(300_000))
        .with("line", "x".repeat(120 << 20) + NO_LIBRARY);
    let script = format!("ulimit -d 100000; exec {BINARY} scan --format json distinct copies line");
    let answers = finish(sandbox.command("bash").args(["-c", &script]), b"").json();
    assert_eq!(lead(&answers[0]), ("unknown", "", 1));
    assert!(roles(&answers[0]).len() < 50 && answers[0]["omitted"].as_u64().unwrap() > 299_000);
    assert_eq!(answers[1]["findings"][0]["count"], 300_000);
    assert_eq!(lead(&answers[2]), ("known", "library-not-found", 1));
}

#[test]
fn a_zip_of_a_run_leads_with_the_job_that_failed() {
    let failed = format!("##[group]Run make\n{NO_HEADER}##[error]Process completed with exit code 2.\n");
    let archive = zip(&[
        ("0_lint.txt", b"all good\n"),
        ("1_docs.txt", b"##[error]The operation was canceled.\n"),
        ("build/3_Run make.txt", failed.as_bytes()),
        ("2_build.txt", failed.as_bytes()),
    ]);
    let sandbox = Sandbox::new().with("run.zip", &archive);
    let files: Vec<_> =
        sandbox.run("scan --format json run.zip").json().iter().map(|answer| answer["file"].clone()).collect();
    assert_eq!(
        files,
        ["run.zip/2_build.txt", "run.zip/build/3_Run make.txt", "run.zip/1_docs.txt", "run.zip/0_lint.txt"]
    );
    assert_eq!(finish(sandbox.command(BINARY).args(["scan", "--format=json"]), &archive).json().len(), 4);
}

#[test]
fn a_cancelled_job_never_leads_and_a_step_file_does_not_fail_a_green_run() {
    let tolerated = format!("##[group]Run make || true\n{NO_HEADER}{MAKE_FAILED}");
    let cancelled = format!("##[group]Run make\n{NO_LIBRARY}##[error]The operation was canceled.\n");
    let failed = "##[group]Run ./check\n##[error]Process completed with exit code 1.\n";
    let answers = |members: &[(&str, &[u8])]| {
        Sandbox::new().with("run.zip", zip(members)).run("scan --format json run.zip").json()
    };
    let red = answers(&[("0_a.txt", cancelled.as_bytes()), ("1_b.txt", failed.as_bytes())]);
    assert_eq!((&red[0]["file"], &red[1]["cancelled"]), (&"run.zip/1_b.txt".into(), &true.into()));
    let whole = format!("{tolerated}Cleaning up orphan processes\n");
    let green = answers(&[("0_a.txt", whole.as_bytes()), ("a/2_Run make.txt", tolerated.as_bytes())]);
    assert!(green.iter().all(|answer| answer["verdict"] == "clean"));
}

#[test]
fn a_folder_ends_with_a_table_of_causes() {
    let sandbox = Sandbox::new()
        .with("logs/a", NO_LIBRARY)
        .with("logs/b", NO_HEADER)
        .with("logs/deep/c", NO_HEADER)
        .with("logs/d", "");
    let ran = sandbox.run("scan logs");
    let table: Vec<&str> = ran.says(0, "Not scanned: logs/d is not a log").out.lines().rev().skip(1).take(2).collect();
    assert!(table[1].starts_with("   2 ") && table[1].ends_with("(missing-header)"), "{table:?}");
    assert!(table[0].starts_with("   1 "));
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let ran = Sandbox::new().with("b", NO_HEADER).run("scan a b");
    ran.says(2, "a could not be read").says(2, "libssl-dev");
}
