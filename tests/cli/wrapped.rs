//! Whole logs keep their answers inside what CI systems and collectors wrap them in.

use std::io::Read;

use serde_json::json;

use crate::support::*;

type Wrap = fn(usize, &str) -> String;

#[test]
fn prefixes_json_and_html_change_no_answer() {
    let clock = |n: usize| format!("09:{}:{:02}", 14 + n / 60 % 40, n % 60);
    let each_line: [(&str, Wrap); 7] = [
        ("buildkite", |n, line| format!("\x1b_bk;t={}\x07{line}\r", 1_793_000_000_000 + n)),
        ("teamcity", |n, line| format!("[~]{}:\t [Step 1/2] {line}", if n % 3 == 0 { ' ' } else { 'W' })),
        ("journal", |_, line| format!("Nov  3 ~ builder make[812]: {line}")),
        ("compose", |_, line| format!("[pod/build-7f9c/worker] {line}")),
        ("numbered", |n, line| format!("{:>6}\t{line}", n + 96)),
        ("docker", |_, line| json!({"log": format!("{line}\n"), "stream": "stderr", "time": "~"}).to_string()),
        ("html", |_, line| format!("<span><b>~</b> </span>{}", line.replace('&', "&amp;").replace('<', "&lt;"))),
    ];
    let sandbox = Sandbox::new();
    let logs = ["python", "rust", "jvm", "packaging"]
        .map(|folder| std::fs::read_dir(format!("{ROOT}/tests/logs/{folder}")).unwrap());
    for path in
        logs.into_iter().flatten().map(|item| item.unwrap().path()).filter(|path| path.extension().unwrap() == "xz")
    {
        let mut log = String::new();
        lzma_rust2::XzReader::new(std::fs::File::open(&path).unwrap(), false).read_to_string(&mut log).unwrap();
        // A collector splits at every line break, and adds nothing to the lines of a short text that could be inferred.
        if log.contains(['\r', '{']) || log.lines().count() < 8 {
            continue;
        }
        let name = path.file_stem().unwrap().to_str().unwrap();
        sandbox.write(&format!("plain/{name}"), &log);
        for (form, wrap) in each_line {
            let lines = log.lines().enumerate().map(|(n, line)| {
                wrap(n, &line.replace('~', "\0"))
                    .replacen('~', &clock(n), 1)
                    .replace(['\0'], "~")
                    .replace("\\u0000", "~")
                    + "\n"
            });
            sandbox.write(&format!("{form}/{name}"), lines.collect::<String>());
        }
    }
    let leads = |form: &str| {
        let answers = sandbox.run(&format!("scan --format json {form}")).json();
        answers
            .iter()
            .map(|answer| (answer["file"].as_str().unwrap()[form.len()..].to_owned(), format!("{:?}", lead(answer))))
            .collect::<Vec<_>>()
    };
    let plain = leads("plain");
    assert!(plain.len() > 40);
    for (form, _) in each_line {
        let changed: Vec<_> =
            leads(form).into_iter().zip(&plain).filter(|(wrapped, plain)| wrapped != *plain).collect();
        assert!(changed.is_empty(), "{form}: {changed:#?}");
    }
}

#[test]
fn a_gitlab_job_fails_by_its_script_and_not_by_its_clean_up() {
    let section =
        |name: &str, body: &str| format!("section_start:1:{name}\r\x1b[0K{body}section_end:1:{name}\r\x1b[0K\n");
    let job =
        section("step_script", NO_HEADER) + &section("upload_artifacts_on_failure", "ERROR: No files to upload\n");
    assert_eq!(lead(&scan(job.clone() + "ERROR: Job failed: exit code 1\n")), ("known", "missing-header", 1));
    assert_eq!(scan(job + "Job succeeded\n")["verdict"], "clean");
}
