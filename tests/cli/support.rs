use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_buildlore");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub const NO_HEADER: &str = "main.c:1:10: fatal error: openssl/ssl.h: No such file or directory\n";
pub const NO_LIBRARY: &str = "/usr/bin/ld: cannot find -lz: No such file or directory\n";
pub const UNEXPLAINED: &str = "main.c:3:7: error: the frobnicator is upside down\n";
pub const MAKE_FAILED: &str = "make: *** [Makefile:2: all] Error 1\n";

pub const ENTRY: &str = r#"```toml
patterns = ['''frobnicator is (?<state>\w+) down''']
sources = ["https://example.org/frobnicator"]
```
# The frobnicator is {{state}} down

Turn it over.

## Fix

Run `frob --flip {{state}}`.

## Examples

```log
main.c:3:7: error: the frobnicator is upside down
```
"#;

/// An empty folder to run the binary in.
pub struct Sandbox(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        finish(self.command(BINARY).args(words.split(' ')), b"")
    }
}

pub fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ran { code: output.status.code().unwrap(), out, err }
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        assert_eq!(self.code, 0, "{}", self.err);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn says(&self, code: i32, words: &str) -> &Self {
        assert!(self.out.contains(words) || self.err.contains(words), "no {words:?} in:\n{}{}", self.out, self.err);
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }
}

pub fn scan(log: impl AsRef<[u8]>) -> Value {
    Sandbox::new().with("build.log", log).run("scan --format json build.log").json().remove(0)
}

/// The verdict, the first finding's entry and its line.
pub fn lead(answer: &Value) -> (&str, &str, u64) {
    let first = &answer["findings"][0];
    (
        answer["verdict"].as_str().unwrap(),
        first["entry"].as_str().unwrap_or(""),
        first["evidence"][0]["line"].as_u64().unwrap_or(0),
    )
}

pub fn roles(answer: &Value) -> Vec<&str> {
    answer["findings"].as_array().unwrap().iter().map(|finding| finding["role"].as_str().unwrap()).collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The rows of `tests/cases/<name>.jsonl`.
pub fn cases(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(format!("{ROOT}/tests/cases/{name}.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
