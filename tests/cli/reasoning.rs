use crate::support::*;

#[test]
fn causes_are_listed_repeats_merge_and_trailers_fold() {
    let answer = scan([NO_HEADER, MAKE_FAILED, NO_HEADER, NO_LIBRARY, MAKE_FAILED].concat());
    assert_eq!(roles(&answer), ["cause", "cause", "symptom"]);
    assert_eq!(lead(&answer), ("known", "missing-header", 1));
    assert_eq!(answer["findings"][0]["count"], 2);
}

#[test]
fn dependencies_whose_names_differ_only_in_a_folder_or_a_number_stay_apart() {
    let headers = [NO_HEADER.to_owned(), NO_HEADER.replace("openssl/", "mbedtls/")];
    let libraries = ["-lpng12", "-lpng16"].map(|name| NO_LIBRARY.replace("-lz", name));
    for log in [headers.concat(), libraries.concat()] {
        assert_eq!(roles(&scan(&log)), ["cause", "cause"], "{log}");
    }
}

#[test]
fn an_unexplained_error_is_pointed_at() {
    let answer = scan(["cc -c error.c\n", UNEXPLAINED, MAKE_FAILED].concat());
    assert_eq!(lead(&answer), ("unknown", "", 2));
    assert_eq!(answer["findings"][0]["advice"], "");
}

#[test]
fn trailers_alone_send_the_reader_further_up() {
    let answer = scan(["make[1]: Leaving directory '/src'\n", MAKE_FAILED].concat());
    assert_eq!((lead(&answer), roles(&answer)), (("unknown", "make-recipe-failed", 2), vec!["symptom"]));
    assert!(answer["hint"].as_str().unwrap().contains("further up"));
}

#[test]
fn errors_that_the_build_survived_are_no_failure() {
    for log in [
        "-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)\n-- Build files have been written to: /b\n",
        "error: connection reset, retrying in 5 seconds\nSuccessfully installed six-1.16.0\n",
        "main.cpp:3:7: warning: template with C linkage\n",
        "TypeError: expected by the test\n===== 12 passed in 0.31s =====\n",
        "[1/2] Building C object error.c.o\na.c:1:1: warning: unused\n    1 | puts(\"error: no\");\n[2/2] Linking C executable a\n",
        &format!("##[group]Run make || true\n{NO_HEADER}Cleaning up orphan processes\n"),
    ] {
        assert_eq!(scan(log)["verdict"], "clean", "{log}");
    }
}

#[test]
fn a_script_is_recognised() {
    let answer = scan("#!/bin/bash\ncase $1 in\n*) die \"Error: cannot find target\" ;;\nesac\n");
    assert_eq!(answer["verdict"], "clean");
    assert!(answer["hint"].as_str().unwrap().contains("tee build.log"));
}

#[test]
fn the_step_that_failed_is_preferred() {
    let failed = "##[error]Process completed with exit code 2.\n";
    let answer = scan(
        [
            "##[group]Run probe\n",
            NO_HEADER,
            "##[group]Run make\n",
            UNEXPLAINED,
            failed,
            "##[group]Run tidy\n",
            NO_LIBRARY,
        ]
        .concat(),
    );
    assert_eq!(lead(&answer), ("unknown", "", 4));
    assert_eq!(roles(&answer), ["cause", "symptom", "harmless", "harmless"]);
}

#[test]
fn a_copy_from_the_ci_web_page_is_not_taken_for_a_passing_run() {
    assert_eq!(
        lead(&scan(["Run make\n", NO_HEADER, "Post job cleanup.\nCleaning up orphan processes\n"].concat())),
        ("known", "missing-header", 2)
    );
}

#[test]
fn an_error_that_another_tool_outlived_sinks() {
    let answer =
        scan(["./ci.sh: line 3: bc: command not found\n", "===== test session starts =====\n", UNEXPLAINED].concat());
    assert_eq!(lead(&answer), ("unknown", "", 3));
}

#[test]
fn errors_in_the_good_log_sink_and_changed_tools_are_listed() {
    let compiler = |version: &str| format!("-- The C compiler identification is GNU {version}\n");
    let sandbox = Sandbox::new()
        .with("good.log", compiler("11.4.0") + NO_HEADER)
        .with("bad.log", compiler("12.1.0") + NO_HEADER + UNEXPLAINED);
    let answer = sandbox.run("scan --format json --baseline good.log bad.log").json().remove(0);
    assert_eq!(lead(&answer), ("unknown", "", 3));
    assert_eq!(answer["changes"], serde_json::json!([{"name": "GCC", "good": "11.4.0", "now": "12.1.0"}]));
}

#[test]
fn the_install_command_is_for_the_system_in_the_log() {
    let first_command = |log: String| {
        scan(log)["findings"][0]["advice"]
            .as_str()
            .unwrap()
            .split("```sh\n")
            .nth(1)
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(first_command(NO_HEADER.into()), "sudo apt install libssl-dev");
    assert_eq!(
        first_command(format!("gcc (GCC) 14.2.1 (Red Hat 14.2.1-3)\n{NO_HEADER}")),
        "sudo dnf install openssl-devel"
    );
    assert_eq!(first_command(NO_HEADER.replace("openssl/ssl", "frob")), "apt-file search '/frob.h'");
}

#[test]
fn search_takes_descriptions_identifiers_prefixes_and_typos() {
    for (words, entry) in [
        ("-lssl", "library-not-found"),
        ("LNK2019", "undefined-reference"),
        ("undefined referense", "undefined-reference"),
        ("conda compiler hid", "conda-compiler-hides-system-libraries"),
    ] {
        let found = Sandbox::new().run(&format!("search --format json --limit 5 {words}")).json().remove(0);
        assert!(found["results"].as_array().unwrap().iter().any(|result| result["entry"] == entry), "{words}: {found}");
    }
}

#[test]
fn a_success_closes_only_its_own_run() {
    let passed =
        format!("Collecting a\n{NO_HEADER}error: command 'gcc' failed with exit code 1\nSuccessfully installed a-1\n");
    assert_eq!(scan(&passed)["verdict"], "clean");
    assert_eq!(lead(&scan([NO_LIBRARY, MAKE_FAILED, &passed].concat())), ("known", "library-not-found", 1));
    assert_eq!(lead(&scan(["Finished: SUCCESS\n", NO_LIBRARY].concat())), ("known", "library-not-found", 2));
}

#[test]
fn parallel_docker_steps_are_told_apart() {
    let log = format!("#5 [a 2/2] RUN make\n#6 [b 2/2] RUN make\n#5 0.52 {NO_HEADER}#6 DONE 1.0s\n");
    assert_eq!(lead(&scan(log)), ("known", "missing-header", 3));
}

#[test]
fn only_a_fact_carries_over_from_an_earlier_step() {
    let log = format!(
        "##[group]Run setup\nfrob is on\n##[group]Run make\n{UNEXPLAINED}##[error]Process completed with exit code 2.\n"
    );
    for (field, verdict) in [("given", "known"), ("requires", "unknown"), ("unless", "known")] {
        let entry = ENTRY.replace("sources", &format!("{field} = ['frob is on']\nsources"));
        let sandbox = Sandbox::new().with("kb/frob.md", entry).with("log", &log);
        assert_eq!(sandbox.run("scan --kb kb --format json log").json()[0]["verdict"], verdict, "{field}");
    }
}

#[test]
fn the_error_inside_a_chain_a_panic_or_a_cascade_is_shown() {
    let gradle = "* What went wrong:\nExecution failed for task ':a'.\n> A failure occurred while executing W\n   > The widget is odd\n\n* Try:\n> Run with --info\n";
    let frames = "\tat a.B.c(B.java:3)\n".repeat(80);
    let java = format!(
        "Exception in thread \"main\" a.OuterException: no\n{frames}Caused by: a.InnerException: The widget is odd\n"
    );
    let panic = "thread 'main' panicked at build.rs:3:5:\nThe widget is odd\n";
    let fallout = format!("a.h:1:2: error: #error The widget is odd\n{NO_HEADER}");
    let ninja = "FAILED: gen/a.c\n./generate a\nThe widget is odd\nninja: build stopped: subcommand failed.\n";
    for log in [gradle, &java, panic, &fallout, ninja] {
        let answer = scan(log);
        assert!(
            answer["findings"][0]["evidence"][0]["text"].as_str().unwrap().contains("The widget is odd"),
            "{answer}"
        );
    }
}

#[test]
fn a_tool_that_the_build_went_on_without_does_not_lead() {
    assert_eq!(
        lead(&scan(["sh: 1: git: not found\ngcc -c main.c\n", NO_HEADER, MAKE_FAILED].concat())).1,
        "missing-header"
    );
}

#[test]
fn text_that_speaks_of_failure_or_cannot_be_read_is_not_clean() {
    assert_eq!(lead(&scan("packing widgets\nthe third widget was refused\n")), ("unknown", "", 2));
    let start: Vec<u8> = "\u{feff}gcc -c a.c\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for unreadable in [[b"BM".as_slice(), &[0xff; 5000]].concat(), [&start, NO_HEADER.as_bytes()].concat()] {
        let answer = scan(&unreadable);
        assert_eq!((&answer["verdict"], &answer["recognised"]), (&"unknown".into(), &false.into()));
    }
    let ran = Sandbox::new().with("log", "Dear diary\n").run("scan log");
    assert!(!ran.says(0, "Not recognised").out.contains("No failure"));
}

#[test]
fn a_reworded_message_gets_the_nearest_entries_in_every_format() {
    let sandbox = Sandbox::new().with("log", "error: git detected some dubious ownership of the repository\n");
    sandbox.run("scan log").says(0, "Not sure").says(0, "dubious-ownership");
    let answer = sandbox.run("scan --format json log").json().remove(0);
    assert!(
        answer["verdict"] == "unknown" && answer["nearest"][0]["entry"].as_str().unwrap().contains("dubious-ownership")
    );
}

#[test]
fn the_dependency_that_failed_is_named() {
    let log =
        format!("{UNEXPLAINED}error: command 'gcc' failed with exit code 1\nERROR: Failed building wheel for widget\n");
    assert_eq!(
        scan(log)["findings"][0]["origin"],
        serde_json::json!({"tool": "pip", "name": "widget", "version": null})
    );
}
