use crate::support::*;

fn project(needs: &str, fail: &str, fix: &str) -> Sandbox {
    let entry = format!(
        "```toml\npatterns = ['''cat: absent\\.txt: No such file''']\n[reproduce]\nversion = 'cat --version'\n{needs}\n```\n# Absent\n\nMake it.\n\n\
         ## Fix\n\nTouch it.\n\n## Examples\n\n```log\ncat: absent.txt: No such file or directory\n```\n\n\
         ## Reproduce\n\n```sh fail\n{fail}\n```\n\n```sh fix\n{fix}\n```\n"
    );
    Sandbox::new().with("kb/entries/tools/absent.md", entry).with("buildlore.toml", "kb = ['kb']\nbuilt_in = false")
}

const FAIL: &str = "cat absent.txt";
const FIX: &str = "touch absent.txt; cat absent.txt";

#[test]
fn only_a_current_record_counts_as_reproduced() {
    let sandbox = project("", FAIL, FIX);
    let is_reproduced = || sandbox.run("list --format json").json()[0]["entries"][0]["reproduced"] == true;
    assert!(!is_reproduced());
    sandbox.run("verify").says(0, "1 passed, 0 failed");
    assert!(is_reproduced());
    let file = "kb/entries/tools/absent.md";
    sandbox.write(file, sandbox.read(file).replace("Touch it", "Create it"));
    assert!(is_reproduced());
    sandbox.write(file, sandbox.read(file).replace("No such file'''", "No such'''"));
    assert!(!is_reproduced());
}

#[test]
fn all_three_conditions_are_required() {
    project("", "true", FIX).run("verify").says(1, "the fail script succeeded");
    project("", "cat other.txt", FIX).run("verify").says(1, "does not rank the entry first");
    project("", FAIL, FAIL).run("verify").says(1, "the fix script failed");
}

#[test]
fn absent_tools_skip_and_other_commands_run_no_script() {
    project("apt = ['no-such-package']", FAIL, FIX).run("verify").says(0, "skipped absent: needs no-such-package");
    let witness = Sandbox::new();
    let sandbox = project("", &format!("touch {}", witness.path("ran").display()), FIX).with("log", NO_HEADER);
    for command in ["check", "scan log", "list", "verify --needs"] {
        sandbox.run(command);
    }
    assert!(!witness.path("ran").exists());
}

#[test]
fn a_failure_withdraws_the_record_and_a_skip_does_not() {
    let outside = Sandbox::new();
    let sandbox = project("", FAIL, &format!("test ! -e {}", outside.path("broken").display()));
    let is_reproduced = || sandbox.run("list --format json").json()[0]["entries"][0]["reproduced"] == true;
    sandbox.run("verify").says(0, "1 passed");
    outside.write("broken", "");
    let (file, needs) = ("kb/entries/tools/absent.md", "[reproduce]\nconda = ['absent']");
    sandbox.write(file, sandbox.read(file).replace("[reproduce]", needs));
    sandbox.run("verify").says(0, "1 skipped");
    sandbox.write(file, sandbox.read(file).replace(needs, "[reproduce]"));
    sandbox.run("verify --no-record").says(1, "1 failed");
    assert!(is_reproduced());
    sandbox.run("verify").says(1, "1 failed");
    assert!(!is_reproduced());
}
