use std::fs;
use std::process::{Command, Output};

/// A project that links `linked`, whose manifest ends with `fields`, and that uses `tested` only in its tests.
fn notices(fields: &str, files: &[(&str, &str)]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    };
    let uses = "[dependencies]\nlinked.path = '../linked'\n[dev-dependencies]\ntested.path = '../tested'";
    for (name, rest) in [("project", uses), ("linked", fields), ("tested", "")] {
        write(&format!("{name}/Cargo.toml"), &format!("[package]\nname = '{name}'\nversion = '1.2.3'\n{rest}"));
        write(&format!("{name}/src/lib.rs"), "");
    }
    files.iter().for_each(|(name, text)| write(&format!("linked/{name}"), text));
    let run = |program, words: &[&str]| {
        Command::new(program).args(words).current_dir(folder.path().join("project")).output().unwrap()
    };
    assert!(run(env!("CARGO"), &["generate-lockfile", "--offline"]).status.success());
    run(env!("CARGO_BIN_EXE_buildlore-notices"), &[])
}

#[test]
fn each_licence_file_of_a_linked_crate_is_printed() {
    let files = [("LICENSE", "Own terms"), ("src/tables/COPYING.txt", "Table terms"), ("src/license.rs", "fn code")];
    let text = String::from_utf8(notices("license = 'MIT'", &files).stdout).unwrap();
    assert_eq!(text.matches("linked 1.2.3 (MIT)").count(), 2, "{text}");
    assert!(text.contains("Own terms") && text.contains("Table terms"));
    assert!(!text.contains("fn code") && !text.contains("tested 1.2.3"));
}

#[test]
fn a_crate_with_no_licence_file_is_accepted_only_under_apache() {
    let text = String::from_utf8(notices("license = 'MIT/Apache-2.0'\nauthors = ['A team']", &[]).stdout).unwrap();
    assert!(text.contains("linked 1.2.3 (MIT/Apache-2.0), by A team"), "{text}");
    assert_eq!(text.matches("END OF TERMS AND CONDITIONS").count(), 1);

    let refused = notices("license = 'MIT'", &[]);
    assert!(!refused.status.success() && refused.stdout.is_empty());
    assert!(String::from_utf8_lossy(&refused.stderr).contains("linked 1.2.3 (MIT) ships no licence file"));
}
