//! Seeded properties of the engine, on logs made by shuffling and damaging the entries' examples.

use std::sync::LazyLock;

use buildlore_engine::draft::Draft;
use buildlore_engine::{Knowledge, Scanner, diagnose, diagnose_file, report, search};
use buildlore_kb::{BUILT_IN, Library, SourceFile, check};
use fastrand::Rng;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let mut library = Library::default();
    library.add_folder(BUILT_IN.as_ref());
    library
});
static KNOWLEDGE: LazyLock<Knowledge> = LazyLock::new(|| LIBRARY.compile());

const DEBRIS: [&[u8]; 20] = [
    b"\n",
    b"\r",
    b"\r\n",
    b"  ",
    b"\t",
    b"\0",
    b"\x08",
    b"\x1b[1;31m",
    b"\x1b",
    b"^[[0m",
    b"\xff",
    b"\xe2\x80",
    b"\xe2\x80\x98",
    b"`",
    b"\n#14 52.31 ",
    b"\n##[group]Run make\n",
    b"\n##[error]Process completed with exit code 1.\n",
    b"\n[ERROR] ",
    b"\nBUILD SUCCESS\n",
    b"{{",
];

fn damage(random: &mut Rng, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(..4) {
        let at = random.usize(..=bytes.len());
        bytes.splice(at..at, random.choice(DEBRIS).unwrap().iter().copied());
    }
    match random.u8(..6) {
        0 => bytes.iter_mut().filter(|byte| **byte == b' ' && random.u8(..5) == 0).for_each(|byte| *byte = b'\n'),
        1 => bytes.truncate(random.usize(..=bytes.len())),
        _ => {}
    }
    bytes
}

/// `spacing` is the most bytes of ordinary output between two examples.
fn random_log(random: &mut Rng, examples: usize, spacing: usize) -> Vec<u8> {
    let mut log = Vec::new();
    for _ in 0..examples {
        let entry = random.choice(KNOWLEDGE.entries()).unwrap();
        let example = random.choice(&entry.article.get().examples).unwrap();
        log.extend(damage(random, &example.log));
        log.extend("[ 7%] Building CXX object a.cpp.o\n".repeat(random.usize(..=spacing / 34)).bytes());
    }
    if random.u8(..4) == 0 {
        log.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
    }
    log
}

#[test]
fn the_prefilter_never_changes_the_findings() {
    for seed in 0..200 {
        let (examples, spacing) = if seed % 100 == 0 { (300, 1500) } else { (12, 0) };
        let log = random_log(&mut Rng::with_seed(seed), examples, spacing);
        let mut exhaustive = Scanner::exhaustive(&KNOWLEDGE);
        exhaustive.feed(&log);
        assert_eq!(diagnose(&KNOWLEDGE, &log), exhaustive.finish(), "seed {seed}");
    }
}

#[test]
fn the_chunk_size_never_changes_the_findings() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let log = random_log(&mut random, 20, if seed % 2 == 0 { 60_000 } else { 0 });
        let whole = diagnose(&KNOWLEDGE, &log);
        for size in [1, random.usize(2..100), random.usize(100..100_000)] {
            let mut scanner = Scanner::new(&KNOWLEDGE);
            log.chunks(size).for_each(|chunk| scanner.feed(chunk));
            assert_eq!(whole, scanner.finish(), "seed {seed}, chunks of {size}");
        }
    }
}

#[test]
fn a_wrapped_message_is_found_wherever_a_block_ends() {
    for lines in 1850..2100 {
        let before = ("x".repeat(99) + "\n").repeat(lines);
        let log = format!("{before}/usr/bin/ld: cannot\nfind -lz: No such file or directory\n{}", &before[..30_000]);
        let diagnosis = diagnose(&KNOWLEDGE, log.as_bytes());
        let lead = diagnosis.lead().unwrap();
        assert_eq!(
            (lead.entry.as_deref(), lead.count, lead.evidence[0].line),
            (Some("library-not-found"), 1, lines as u64 + 1)
        );
    }
}

#[test]
fn no_log_or_query_panics_and_evidence_stays_inside_the_log() {
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        let log = random_log(&mut random, 3, 0);
        for result in diagnose_file(&KNOWLEDGE, "", &mut std::io::Cursor::new(&log), None).unwrap_or_default().0 {
            let mut evidence = result.diagnosis.findings.iter().flat_map(|finding| &finding.evidence);
            assert!(
                evidence.all(|evidence| (1..=result.diagnosis.lines).contains(&evidence.line)
                    && evidence.parts().concat() == evidence.text),
                "seed {seed}"
            );
            report::markdown(&KNOWLEDGE, &result.diagnosis, report::Options::default());
        }
        let text = String::from_utf8_lossy(&log);
        Draft::from_lines(&KNOWLEDGE, &text, &diagnose(&KNOWLEDGE, &log));
        let results = search::search(&KNOWLEDGE, &text);
        assert_eq!(search::highlight(&results, &text).into_iter().map(|(piece, _)| piece).collect::<String>(), text);
    }
}

#[test]
fn no_six_characters_of_a_secret_are_shared_wherever_it_lies_in_a_long_line() {
    const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    let alphabets = [BASE62.to_owned(), format!("{BASE62}+/"), format!("{BASE62}_-"), "0123456789abcdef".to_owned()];
    let places = ["{}", "X={}", "--thing {}", "https://ci:{}@example.org/", r#"{\"a\":\"{}\"}"#, "['-p', '{}']"];
    let messages = ["ld: cannot find -lz", "a.c:1:1: error: odd", "sh: 1: {}: not found", "error: {} is odd"];
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let alphabet: Vec<char> = random.choice(&alphabets).unwrap().chars().collect();
        let secret: String = (0..random.usize(24..80)).map(|_| random.choice(&alphabet).unwrap()).collect();
        let filler = if seed % 10 == 0 { 2000 } else { 120 };
        let mut words = vec!["step".to_owned(); random.usize(..filler)];
        for text in [random.choice(messages).unwrap(), random.choice(places).unwrap()] {
            words.insert(random.usize(..=words.len()), text.replace("{}", &secret));
        }
        let log = format!("start\n{}\nmake: *** [all] Error 1\n", words.join(" "));
        let diagnosis = diagnose(&KNOWLEDGE, log.as_bytes());
        let draft = Draft::from_lines(&KNOWLEDGE, &log, &diagnosis).unwrap();
        let shared = [
            report::markdown(&KNOWLEDGE, &diagnosis, report::Options::default()),
            serde_json::to_string(&diagnosis.redacted(&KNOWLEDGE, &diagnosis.redactor([]))).unwrap(),
            report::search_words(&KNOWLEDGE, &diagnosis),
            draft.id.clone() + &draft.to_markdown(),
            Draft { fix: log.clone(), ..draft }.redacted().to_markdown(),
        ]
        .concat();
        let leak = (0..=secret.len() - 6).map(|at| &secret[at..at + 6]).find(|piece| shared.contains(piece));
        assert_eq!(leak, None, "seed {seed}: {secret}");
    }
}

#[test]
fn a_damaged_entry_is_read_or_reported() {
    let mut random = Rng::with_seed(0);
    for source in LIBRARY.files.values() {
        let text = String::from_utf8_lossy(&damage(&mut random, &source.file.text)).into_owned();
        let mut library = Library::default();
        library.add_entry(SourceFile::new(&source.file.path, &text), BUILT_IN.as_ref());
        let problems = check(&library, &library.compile());
        assert!(library.files.len() == 1 || !problems.is_empty(), "{text}");
    }
}
