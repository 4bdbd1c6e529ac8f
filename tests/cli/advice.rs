//! The fix is worked out from the log, and the terminal ends on it.

use crate::support::*;

fn advice(log: &str) -> String {
    scan(log)["findings"][0]["advice"].as_str().unwrap().to_owned()
}

fn first_command(advice: &str) -> &str {
    advice.split_once("```sh\n").and_then(|(_, rest)| rest.split_once("\n```")).map_or("", |(command, _)| command)
}

#[test]
fn the_first_command_is_the_finished_fix() {
    let unmet = "configure: error: Package requirements (\n    x11\n    alsa) were not met:\n\n\
                 Package 'x11', required by 'virtual:world', not found\nPackage 'alsa', required by 'virtual:world', not found\n";
    let in_crate = "error[E0599]: no method named `a` found\n --> /c/registry/src/i-1/widget-0.4.2/src/lib.rs:8:1\n";
    let in_module = "/go/pkg/mod/example.org/lib@v1.2.0/a.go:3:7: cannot use n as string value\n";
    let in_archive = "Collecting widget\n  Downloading widget-1.0.tar.gz (3 kB)\n  Preparing metadata (setup.py) ... error\n\
                      File \"setup.py\", line 2, in <module>\nTypeError: f() got an unexpected keyword argument 'x'\n";
    for (log, command) in [
        (unmet, "sudo apt install libx11-dev libasound2-dev"),
        (
            &format!("{NO_HEADER}{}", NO_HEADER.replace("openssl/ssl.h", "zlib.h")),
            "sudo apt install libssl-dev zlib1g-dev",
        ),
        ("configure: error: Please install intltool.\n", "sudo apt install intltool"),
        (
            "cc -I/usr/include/SDL -c a.c\na.c:1:1: fatal error: SDL_net.h: No such file or directory\n",
            "sudo apt install libsdl-net1.2-dev",
        ),
        ("configure.ac:3: error: possibly undefined macro: AX_PTHREAD\n", "sudo apt install autoconf-archive"),
        ("ModuleNotFoundError: No module named 'yaml'\n", "python -m pip install PyYAML"),
        (&format!("x86_64-conda-linux-gnu-cc -c main.c\n{NO_HEADER}"), "conda install -c conda-forge openssl"),
        (&format!("On Arch Linux, install it with pacman.\n{NO_HEADER}"), "sudo apt install libssl-dev"),
        (
            "gcc (Red Hat 14.2.1-3)\nNo package 'gsettings-desktop-schemas' found\n",
            "sudo dnf install 'pkgconfig(gsettings-desktop-schemas)'",
        ),
        (in_crate, "cargo update -p widget"),
        (
            &format!("npm error path /a/node_modules/widget\nnpm error command failed\nnpm error {UNEXPLAINED}"),
            "npm install widget@latest",
        ),
        (in_module, "go get example.org/lib@latest"),
        (in_archive, "python -m pip install --upgrade widget"),
        ("Error: widget needs CMake 3.28 or later\n", "python -m pip install --upgrade \"cmake>=3.28\""),
        ("a.c:1:1: error: 'av_init_packet_x' undeclared\n", ""),
    ] {
        assert_eq!(first_command(&advice(log)).to_lowercase(), command.to_lowercase(), "{log}");
    }
}

#[test]
fn a_word_that_happens_to_be_a_command_names_no_package() {
    for log in ["configure: error: widget not found\n", "Error: user not found\n", "Error: table zip is missing\n"] {
        assert!(!advice(log).contains("apt install"), "{log}");
    }
}

#[test]
fn what_pip_builds_from_a_folder_is_no_dependency() {
    let log = format!("Processing /home/user/widget\n{UNEXPLAINED}ERROR: Failed building wheel for widget\n");
    assert_eq!(lead(&scan(&log)), ("unknown", "", 2));
    assert_eq!(lead(&scan(log.replace("Processing /home/user/", "Collecting "))).1, "error-inside-dependency");
}

#[test]
fn a_dependency_is_sent_to_no_submodule() {
    let header = NO_HEADER.replace("openssl/ssl.h", "third/party.h");
    assert!(advice(&header).contains("git submodule"));
    assert!(!advice(&format!("{header}ERROR: Failed building wheel for widget\n")).contains("git submodule"));
}

#[test]
fn a_recognised_project_gets_its_own_option_and_no_other() {
    let error = "nvcc fatal   : Unsupported gpu architecture 'compute_120'\n";
    assert!(!advice(error).contains("own setting"));
    let in_opencv = advice(&format!("-- General configuration for OpenCV 4.10.0 =====\n{error}"));
    assert!(in_opencv.contains("-DCUDA_ARCH_BIN") && !in_opencv.contains("CUTLASS"), "{in_opencv}");
}

#[test]
fn the_system_can_be_chosen() {
    let sandbox = Sandbox::new().with("log", NO_HEADER);
    for (system, command) in [("alpine", "apk add openssl-dev"), ("vcpkg", "vcpkg install openssl")] {
        let out = sandbox.run(&format!("scan --system {system} log")).out;
        assert_eq!(out.lines().last().unwrap().trim(), command);
    }
}

#[test]
fn a_blank_that_remains_is_marked() {
    let entry = ENTRY.replace("Run `frob --flip {{state}}`.", "```sh\nfrob --flip {{state}} <side>\n```");
    let sandbox = Sandbox::new().with("kb/frob.md", entry).with("log", UNEXPLAINED);
    sandbox.run("--kb kb scan log").says(0, "Needs an edit: fill in <side>.\n      frob --flip upside <side>");
}

#[test]
fn the_answer_to_every_whole_log_fits_a_small_terminal() {
    let out = Sandbox::new().run(&format!("scan {ROOT}/tests/logs")).out;
    let answers: Vec<&str> = out.split("── ").filter(|answer| answer.contains("\nKnown failure\n")).collect();
    assert!(answers.len() > 100);
    // The table of causes follows the last.
    for answer in &answers[..answers.len() - 1] {
        let rows: usize = answer.trim_end().lines().skip(1).map(|line| line.chars().count().div_ceil(80).max(1)).sum();
        assert!(rows < 24 && !answer.contains('\u{200b}'), "{answer}");
    }
}

#[cfg(unix)]
#[test]
fn run_reads_the_config_log_that_this_run_points_to() {
    let configure =
        "echo 'configure: error: C compiler cannot create executables'; echo \"See 'config.log' for more details\"";
    let config_log = format!(
        "configure:30: checking whether the C compiler works\nconfigure:32: gcc conftest.c -lz >&5\n{NO_LIBRARY}\
         configure:34: $? = 1\nconfigure:36: error: C compiler cannot create executables\n"
    );
    let sandbox = Sandbox::new().with("configure", format!("[ -z $1 ] || cp $1 config.log; {configure}; exit 77"));
    sandbox.write("written", &config_log);
    let configure = |argument| {
        finish(
            sandbox.command(BINARY).env("TMPDIR", sandbox.path("")).args(["run", "--", "sh", "configure", argument]),
            b"",
        )
    };
    configure("written").says(77, "The linker cannot find the library z");

    let stale = std::fs::File::options().write(true).open(sandbox.path("config.log")).unwrap();
    stale.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(!configure("").err.contains("library z"));
}

#[cfg(unix)]
#[test]
fn run_does_not_ask_for_a_package_that_is_installed() {
    use std::os::unix::fs::PermissionsExt;

    for (status, words) in [("installed", "is installed already"), ("config-files", "sudo apt install libssl-dev")] {
        let sandbox = Sandbox::new().with("log", NO_HEADER);
        for (program, script) in [("dpkg-query", format!("printf {status}")), ("cat", "echo ID=debian".to_owned())] {
            sandbox.write(&format!("bin/{program}"), format!("#!/bin/sh\n{script}\n"));
            std::fs::set_permissions(sandbox.path(&format!("bin/{program}")), PermissionsExt::from_mode(0o755))
                .unwrap();
        }
        let mut command = sandbox.command(BINARY);
        command.env("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display())).env("TMPDIR", sandbox.path(""));
        finish(command.args(["run", "--", "head log; false"]), b"").says(1, words);
    }
}
