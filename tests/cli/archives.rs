//! Compressed files, archives and folders. One bad item costs no other, and what is left out is said.

use std::io::Write;

use crate::support::*;

fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut writer = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut writer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn files(ran: &Ran) -> Vec<(String, String)> {
    let answers = ran.out.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    answers.map(|answer| (answer["file"].as_str().unwrap().to_owned(), lead(&answer).1.to_owned())).collect()
}

#[test]
fn each_compression_is_read_to_its_last_stream() {
    for pack in [gzip, xz, zstd, bzip2] {
        let joined = [pack(b"cc main.c\n"), pack(NO_HEADER.as_bytes())].concat();
        assert_eq!(lead(&scan(&joined)), ("known", "missing-header", 2));
    }
}

#[test]
fn archives_are_read_inside_archives_and_from_a_pipe() {
    let inner = xz(&tar(&[("ok.txt", b"fine\n"), ("logs/build.log.bz2", &bzip2(NO_HEADER.as_bytes()))]));
    let outer = zip(&[("more.zip", &zip(&[("logs.tar.xz", &inner)]))]);
    let sandbox = Sandbox::new().with("run", &outer);
    let first = files(&sandbox.run("scan --format json run")).remove(0);
    assert_eq!(first, ("run/more.zip/logs.tar.xz/logs/build.log.bz2".into(), "missing-header".into()));
    assert_eq!(files(&finish(sandbox.command(BINARY).args(["scan", "--format=json"]), &outer)).len(), 2);

    let onion = (0..20).fold(NO_HEADER.as_bytes().to_vec(), |bytes, _| gzip(&bytes));
    sandbox.with("onion", onion).run("scan onion").says(2, "more than 8 layers");
}

#[test]
fn a_damaged_member_costs_no_other_and_is_named_in_every_format() {
    let archive = tar(&[("a.gz", &gzip(NO_LIBRARY.as_bytes())[..12]), ("b.log", NO_HEADER.as_bytes())]);
    let sandbox = Sandbox::new().with("run.tar", archive);
    for format in ["text", "json", "markdown", "github"] {
        let out = sandbox.run(&format!("scan --format {format} run.tar")).says(2, "damaged").out.clone();
        assert!(out.contains("libssl-dev") && out.contains("run.tar/a.gz"), "{out}");
    }
}

#[test]
fn the_start_of_a_truncated_file_is_scanned() {
    let log: String = [NO_HEADER.to_owned()].into_iter().chain((0..50_000).map(|n| format!("step {n}\n"))).collect();
    for whole in [gzip(log.as_bytes()), gzip(&tar(&[("a.log", log.as_bytes())])), tar(&[("a.log", log.as_bytes())])] {
        let ran = Sandbox::new().with("cut", &whole[..whole.len() / 2]).run("scan cut");
        assert!(ran.says(2, "libssl-dev").out.contains("Not scanned: cut"), "{}", ran.out);
    }
}

#[cfg(unix)]
#[test]
fn links_to_folders_are_followed_and_bad_links_stop_nothing() {
    let sandbox = Sandbox::new().with("logs/ok.log", "fine\n").with("elsewhere/bad.log", NO_HEADER);
    for (target, link) in [("../elsewhere", "linked"), (".", "loop"), ("gone", "dangling"), ("knot", "knot")] {
        std::os::unix::fs::symlink(target, sandbox.path("logs").join(link)).unwrap();
    }
    let ran = sandbox.run("scan --format json logs");
    assert!(
        files(ran.says(2, "logs/knot could not be read"))
            .contains(&("logs/linked/bad.log".into(), "missing-header".into()))
    );
}
