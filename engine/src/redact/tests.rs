use super::{Redactor, redact};

#[test]
fn private_text_is_masked() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    for (text, expected) in [
        (format!("using {token} now").as_str(), "using <secret> now"),
        ("https://bot:p@ss@git.example.org/a.git", "https://<secret>@git.example.org/a.git"),
        ("AWS_SECRET_ACCESS_KEY=abc/def+1 make", "AWS_SECRET_ACCESS_KEY=<secret> make"),
        ("DEPLOY_THING=sunshine CC=clang-17 make", "DEPLOY_THING=<hidden> CC=clang-17 make"),
        (r#"{"password": "two words"}"#, r#"{"password": "<secret>"}"#),
        (r#"sh -c "PW=\"two words\" ./go.sh""#, r#"sh -c "PW=\"<secret>\" ./go.sh""#),
        ("['twine', '--password', 'sunshine']", "['twine', '--password', '<secret>']"),
        ("Authorization: Basic dXNlcjpwYXNzd29yZA==", "Authorization: Basic <secret>"),
        ("docker login -u me -p sunshine host", "docker login -u <user> -p <secret> host"),
        ("tool --password 'Sunshine: after rain'", "tool --password '<secret>'"),
        (r#"tool -p "Sunshine: a9X!""#, r#"tool -p "<secret>""#),
        ("tool --password id=sunshine", "tool --password <secret>"),
        ("GET /a?ref=main&sig=abcdef", "GET /a?ref=main&sig=<secret>"),
        ("by jo.x@corp.example.org.", "by <email>."),
        ("/home/jö/a.c C:\\Users\\Jo X\\a.c", "/home/<user>/a.c C:\\Users\\<user>\\a.c"),
        ("-I/global/homes/j/jsmith/inc /tmp/jsmith-1", "-I/global/homes/j/<user>/inc /tmp/<user>-1"),
        ("jo@box:~/src$ make", "<user>@<host>:~/src$ make"),
        ("connect to 10.2.3.4:443 or [2001:db8::7]", "connect to <ip>:443 or [<ip>]"),
    ] {
        assert_eq!(redact(text), expected);
        assert_eq!(redact(expected), expected);
    }
}

#[test]
fn what_a_reader_needs_survives() {
    for text in [
        "intel-level-zero-gpu 1.3.27642.40-803~22.04",
        "nvidia-cudnn-cu12==9.1.0.70, cuDNN 8.9.7.29, libfoo.so.1.2.3.4",
        "error: expected ';' before token: identifier in ccl::kernel_timer, a::b",
        "git@example.org:a/b.git left-pad@1.3.0 memcpy@GLIBC_2.14 at 09:14:07",
        r#"exec: "docker-credential-desktop": executable file not found"#,
        "GITHUB_TOKEN=*** TOKEN=$TOKEN 127.0.0.1:8080",
        "undefined reference to '_ZN3c104cuda9SetDeviceEi' or '?run@Task@@QEAAXH@Z'",
        "g++ -std=c++17 -pthread -pedantic -fvisibility=hidden -march=x86-64-v4 -Werror=format-security -o app a.o",
        "nvcc -gencode arch=compute_90,code=sm_90 -DCMAKE_BUILD_TYPE=RelWithDebInfo TORCH_CUDA_ARCH_LIST=\"8.0;8.6\"",
        "flash_attn-2.7.4.post1+cu12torch2.5cxx11abiFALSE-cp310-cp310-linux_x86_64.whl",
        "fatal: reference is not a tree: 3f2a9c1e5b7d4068a1c2e3f405162738495a6b7c",
        "'cudaMemcpy3DAsync' and '_mm512_cvtneps_pbh' in mkdir -p build/objects",
        "password.c:3:7: FATAL: password authentication failed",
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn what_is_masked_once_is_masked_everywhere() {
    let redactor = Redactor::knowing(["cd /home/jsmith", "export DB_PASSWORD=sunshine"]);
    assert_eq!(redactor.redact("jsmith_cache: sunshine was refused"), "<user>_cache: <secret> was refused");
}

#[test]
fn a_cut_inside_a_secret_shows_none_of_it() {
    assert_eq!(Redactor::default().redact_part("TOKEN=sunshine make all", 9..19), "<secret> make");
}
