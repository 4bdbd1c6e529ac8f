use crate::support::*;

#[test]
fn signals_of_format_1_still_open_and_rank_by_their_weight() {
    let signal = |id: &str, sign: &str, weight: u8| {
        format!(
            "[[signal]]\nid = '{id}'\nsign = '{sign}'\ntitle = '{id}'\nweight = {weight}\ncovers = 1\npatterns = ['^{id} happened|^never']\nexamples = ['{id} happened']\n"
        )
    };
    let signals = [("light", "error", 40), ("heavy", "error", 80), ("maybe", "suspect", 30), ("other", "resumed", 0)];
    let sandbox = Sandbox::new()
        .with("kb/signals/ours.toml", signals.map(|(id, sign, weight)| signal(id, sign, weight)).concat())
        .with("kb/entries/frob.md", ENTRY)
        .with("log", "maybe happened\nlight happened\nstep\nstep\nheavy happened\n");
    sandbox.run("check kb").says(0, "0 problems");
    assert_eq!(sandbox.run("scan --kb kb --format json log").json()[0]["findings"][0]["title"], "heavy");
}

#[test]
fn settings_add_replace_and_disable_entries() {
    let sandbox = Sandbox::new()
        .with("settings/buildlore.toml", "\u{feff}kb = ['ours']\r\ndisable = ['library-not-found']\r\n")
        .with("settings/ours/missing-header.md", ENTRY)
        .with("a", UNEXPLAINED)
        .with("b", NO_LIBRARY)
        .with("c", NO_HEADER);
    let answers = sandbox.run("scan --config settings/buildlore.toml --format json a b c").json();
    assert_eq!(
        answers.iter().map(lead).collect::<Vec<_>>(),
        [("known", "missing-header", 1), ("unknown", "", 1), ("unknown", "", 1)]
    );
    finish(sandbox.command(BINARY).current_dir(sandbox.path("settings/ours")).args(["search", "frobnicator"]), b"")
        .says(0, "missing-header");
}

#[test]
fn mistakes_in_the_settings_are_named() {
    for (settings, message) in [
        ("kbs = []", "buildlore.toml:1: unknown field `kbs`"),
        ("kb = ['gone']", "gone is not a folder"),
        ("disable = ['gone']", "no such entry"),
    ] {
        Sandbox::new().with("buildlore.toml", settings).run("list").says(2, message);
    }
}

#[test]
fn a_broken_entry_stops_a_scan_rather_than_being_ignored() {
    Sandbox::new()
        .with("kb/a.md", ENTRY.replace("patterns", "pattern"))
        .with("log", UNEXPLAINED)
        .run("scan --kb kb log")
        .says(2, "kb/a.md:2");
}

#[test]
fn an_entry_that_would_not_be_read_is_a_problem() {
    let team = || Sandbox::new().with("kb/entries/tools/frob.md", ENTRY).with("kb/CONTRIBUTING.md", "# How to help");
    team().with("kb/entries/tools/frob.md~", ENTRY).run("check kb").says(0, "0 problems");
    for (name, remedy) in [
        ("kb/flip.md", "under kb/entries"),
        ("kb/entires/tools/flip.md", "under kb/entries"),
        ("kb/entries/tools/flip.md.txt", "end its name with .md"),
    ] {
        team().with(name, ENTRY).run("check kb").says(1, &format!("{name}:1: this entry is not read")).says(1, remedy);
    }
}

#[test]
#[cfg(unix)]
fn an_editors_lock_is_passed_over_and_a_lost_entry_is_not() {
    let sandbox = Sandbox::new().with("kb/entries/frob.md", ENTRY).with("log", UNEXPLAINED);
    let link = |name| std::os::unix::fs::symlink("user@host.1234", sandbox.path(name)).unwrap();
    link("kb/entries/.#frob.md");
    assert_eq!(lead(&sandbox.run("scan --kb kb --format json log").json()[0]), ("known", "frob", 1));
    link("kb/entries/lost.md");
    finish(sandbox.command("mkfifo").arg("kb/entries/pipe.md"), b"");
    sandbox.run("check kb").says(1, "kb/entries/lost.md:1").says(1, "pipe.md:1: this is not a regular file");
}
