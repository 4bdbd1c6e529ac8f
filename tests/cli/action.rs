use crate::support::*;

#[test]
fn the_action_writes_the_summary_annotations_and_outputs() {
    let sandbox = Sandbox::new().with("my build.log", NO_HEADER);
    let folder = std::path::Path::new(BINARY).parent().unwrap().display();
    let mut step = sandbox.command(&format!("{ROOT}/scripts/action"));
    step.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    step.envs([("LOG", "my build.log"), ("KB", ""), ("GITHUB_STEP_SUMMARY", "summary"), ("GITHUB_OUTPUT", "outputs")]);
    finish(&mut step, b"").says(0, "::error title=");
    assert!(sandbox.read("summary").contains("sudo apt install libssl-dev"));
    assert_eq!(sandbox.read("outputs"), "verdict=known\nentry=missing-header\n");
}

#[test]
fn the_action_compiles_once_and_free_of_the_callers_rust_settings() {
    let cargo = format!(
        "#!/bin/sh\necho \"$(basename \"$PWD\") $RUSTUP_TOOLCHAIN [$RUSTFLAGS$CARGO_BUILD_TARGET]\" >>\"$RUNNER_TEMP/calls\"\n\
         mkdir -p \"$RUNNER_TEMP/buildlore/bin\" && ln -s {BINARY} \"$RUNNER_TEMP/buildlore/bin/\""
    );
    let sandbox = Sandbox::new()
        .with("bin/cargo", cargo)
        .with("bin/rustup", "#!/bin/sh\necho stable-x86_64-unknown-linux-gnu; echo '1.70.0 (default)'")
        .with("temp/calls", "")
        .with("log", NO_HEADER);
    let script = format!(
        "chmod +x bin/*; export PATH=$PWD/bin:$(dirname \"$(command -v jq)\"):/usr/bin:/bin RUNNER_TEMP=$PWD/temp
        {ROOT}/scripts/action && {ROOT}/scripts/action"
    );
    let mut steps = sandbox.command("bash");
    steps.envs([("LOG", "log"), ("GITHUB_STEP_SUMMARY", "summary"), ("GITHUB_OUTPUT", "outputs")]);
    steps.envs([("RUSTUP_TOOLCHAIN", "1.70.0"), ("RUSTFLAGS", "-Zflag"), ("CARGO_BUILD_TARGET", "wasm32-wasip1")]);
    finish(steps.args(["-c", &script]), b"").says(0, "::error title=");
    assert_eq!(sandbox.read("temp/calls"), "temp stable []\n");
}

#[test]
fn the_action_reports_the_readable_logs_before_it_fails_on_a_broken_one() {
    let sandbox = Sandbox::new().with("logs/build.log", NO_HEADER).with("logs/broken.zip", "PK\x03\x04 cut short");
    let folder = std::path::Path::new(BINARY).parent().unwrap().display();
    let mut step = sandbox.command(&format!("{ROOT}/scripts/action"));
    step.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    step.envs([("LOG", "logs"), ("GITHUB_STEP_SUMMARY", "summary"), ("GITHUB_OUTPUT", "outputs")]);
    finish(&mut step, b"").says(2, "::error title=");
    assert_eq!(sandbox.read("outputs"), "verdict=known\nentry=missing-header\n");
}
