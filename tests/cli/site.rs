//! What `build` does to the disk. The browser tests cover the site itself, so the web app here is a dummy.

use crate::support::*;

const BUILD: &str = "build --app app --out public";

fn project() -> Sandbox {
    let settings =
        "kb = ['kb']\nbuilt_in = false\n[site]\ntitle = 'Team <lore>'\nbase_url = 'https://example.org/lore'";
    let sandbox = Sandbox::new().with("buildlore.toml", settings).with("kb/tools/frob.md", ENTRY);
    for name in ["page.js", "page_bg.wasm", "worker.js", "worker_bg.wasm"] {
        sandbox.write(&format!("app/{name}"), "");
    }
    sandbox.with("app/licenses.txt", "Terms <of> use")
}

fn bash(sandbox: &Sandbox, script: &str) -> Ran {
    finish(sandbox.command("bash").args(["-c", script]), b"")
}

#[test]
fn pages_are_prerendered_with_the_teams_title_and_the_workflows_repository() {
    let sandbox = project();
    finish(sandbox.command(BINARY).args(BUILD.split(' ')).env("GITHUB_REPOSITORY", "owner/fork"), b"").says(0, "Wrote");
    let page = sandbox.read("public/e/frob/index.html");
    assert!(page.contains("<title>The frobnicator is &lt;state&gt; down · Team &lt;lore&gt;</title>"), "{page}");
    assert!(page.contains(r#"content="Turn it over.""#) && page.contains("/owner/fork/edit/main/kb/tools/frob.md"));
    assert!(sandbox.read("public/sitemap.xml").contains("<loc>https://example.org/lore/e/frob/</loc>"));
    assert!(sandbox.read("public/404.html").contains(r#"href="/lore/browse/""#));
    assert!(sandbox.read("public/entries.json").contains(r#""entry":"frob""#));
}

#[test]
fn a_rebuild_removes_only_its_own_files_and_keeps_old_addresses() {
    let sandbox =
        project().with("kb/tools/gone.md", ENTRY.replace("frobnicator", "widget")).with("public/CNAME", "example.org");
    sandbox.run(BUILD).says(0, "Wrote");
    sandbox.write("public/e/gone/notes.txt", "mine");
    ["frob", "gone"].iter().for_each(|id| std::fs::remove_file(sandbox.path(&format!("kb/tools/{id}.md"))).unwrap());
    sandbox.write("kb/tools/flip.md", ENTRY.replace("sources", "aliases = ['frob']\nsources"));
    sandbox.run(BUILD).says(0, "Wrote");
    assert!(!sandbox.path("public/e/gone/index.html").exists());
    assert_eq!(sandbox.read("public/CNAME") + &sandbox.read("public/e/gone/notes.txt"), "example.orgmine");
    assert!(sandbox.read("public/e/frob/index.html").contains("url=../flip/"));
    let listed = sandbox.read("public/sw.js");
    let mut assets = sandbox.path("public/assets").read_dir().unwrap().map(|folder| folder.unwrap().file_name());
    assert!(assets.all(|folder| listed.contains(folder.to_str().unwrap())));
}

#[test]
fn someone_elses_page_is_never_replaced() {
    let sandbox = project().with("public/index.html", "mine");
    sandbox.run(BUILD).says(2, "was not written by buildlore");
    assert_eq!(sandbox.read("public/index.html"), "mine");
}

#[test]
fn a_failed_build_leaves_the_previous_site_whole() {
    let sandbox = project();
    sandbox.run(BUILD).says(0, "Wrote");
    let listing = || bash(&sandbox, "find public -type f | sort | xargs cksum; find . -type d | sort").out;
    let before = listing();
    sandbox.write("kb/tools/frob.md", ENTRY.replace("Turn it", "<b>"));
    sandbox.run(BUILD).says(2, "raw HTML");
    sandbox.write("kb/tools/frob.md", ENTRY.replace("Turn it", "Roll it"));
    sandbox.write("kb/tools/added.md", ENTRY.replace("frobnicator", "widget"));
    // A limit on file size fails writes as a full disk does.
    bash(&sandbox, &format!("trap '' XFSZ; ulimit -f 4; {BINARY} {BUILD}")).says(2, "the previous site is unchanged");
    assert_eq!(listing(), before);
}

#[test]
fn without_the_web_app_it_says_how_to_get_it() {
    project().run("build").says(2, "make package");
}

#[test]
#[cfg(unix)]
fn what_cannot_be_read_is_someone_elses_too() {
    for obstacle in
        ["ln -s gone public/index.html", "ln -s sw.js public/sw.js", "mkfifo public/404.html", "ln -s gone public/e"]
    {
        let sandbox = project();
        bash(&sandbox, &format!("mkdir public; {obstacle}; {BINARY} {BUILD}")).says(2, "was not written by buildlore");
        assert_eq!(bash(&sandbox, "find public -type f").out, "");
    }
    project().with("public/.buildlore-files", b"\xff").run(BUILD).says(2, "cannot read public/.buildlore-files");
}

#[test]
#[cfg(unix)]
fn an_interrupted_build_leaves_nothing() {
    let sandbox = project();
    // The build waits at its ledger, which is a named pipe, until the signal has been sent.
    let script = format!(
        "mkdir public; mkfifo public/.buildlore-files; {BINARY} {BUILD} &
        {{ kill $!; }} >public/.buildlore-files; wait $!; echo $?; find public -mindepth 1; ls -A"
    );
    assert_eq!(bash(&sandbox, &script).out, "143\npublic/.buildlore-files\napp\nbuildlore.toml\nkb\npublic\n");
}

#[test]
#[cfg(unix)]
fn a_killed_build_publishes_nothing_and_the_next_one_clears_up() {
    let sandbox = project();
    let scratch_folders = || bash(&sandbox, "find . -name '.buildlore-scratch-*' -perm 700").out.lines().count();
    // Passing the limit on file size kills the process in the middle of a write.
    assert_eq!(bash(&sandbox, &format!("ulimit -c 0 -f 4; {BINARY} {BUILD}; find public")).out, "public\n");
    assert_eq!(scratch_folders(), 1);
    sandbox.run(BUILD).says(0, "Wrote");
    assert_eq!(scratch_folders(), 0);
}

#[test]
fn the_site_and_the_single_file_carry_the_licences_but_no_visit_downloads_them() {
    let sandbox = project();
    sandbox.run(BUILD).says(0, "Wrote");
    assert_eq!(sandbox.read("public/licenses.txt"), "Terms <of> use");
    assert!(sandbox.read("public/buildlore.html").contains("Terms &lt;of&gt; use</template>"));
    assert_eq!(
        bash(&sandbox, "grep -rl 'Terms .*of.* use' public | sort").out,
        "public/buildlore.html\npublic/licenses.txt\n"
    );
    assert!(!sandbox.read("public/sw.js").contains("licenses.txt"));
    std::fs::remove_file(sandbox.path("app/licenses.txt")).unwrap();
    sandbox.run(BUILD).says(2, "licenses.txt");
}
