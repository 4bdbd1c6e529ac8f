//! Scans files off the page's thread, and serves their lines to the viewer.

mod blob;
mod text;

use std::io;

use buildlore_engine::draft::{Draft, MAX_EXAMPLE_LINES};
use buildlore_engine::examples::check_leads;
use buildlore_engine::{Baseline, FileDiagnosis, InputError, Knowledge, Log, Scanner, read_logs, report};
use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{Blob, DedicatedWorkerGlobalScope};

use crate::protocol::{Reply, Request, Scanned, pack, unpack};
use blob::{BlobReader, BlobWriter};
use text::{LineIndex, Text};

const READ_BYTES: usize = 256 * 1024;

pub struct Worker {
    knowledge: Knowledge,
    logs: Vec<Kept>,
    /// A sentence about each file or member that was not scanned.
    skipped: Vec<String>,
}

struct Kept {
    name: String,
    result: FileDiagnosis,
    /// The decoded text. The browser holds it, so the worker's memory does not grow with the log.
    blob: Blob,
    index: LineIndex,
}

impl Worker {
    pub fn new(knowledge: Knowledge) -> Self {
        // The first scan builds the prefilter; better now than after the paste.
        buildlore_engine::diagnose(&knowledge, b"a.c:1:1: error: x");
        Self { knowledge, logs: Vec::new(), skipped: Vec::new() }
    }

    pub fn handle(&mut self, message: &Array) {
        let blobs: Vec<Blob> = message.iter().skip(1).map(JsCast::unchecked_into).collect();
        let reply =
            unpack(message).ok_or(io::ErrorKind::InvalidInput.into()).and_then(|request| self.answer(request, &blobs));
        post(&reply.unwrap_or_else(|error: io::Error| Reply::Failed(error.to_string())));
    }

    fn answer(&mut self, request: Request, blobs: &[Blob]) -> io::Result<Reply> {
        Ok(match request {
            Request::Scan { names, has_baseline } => self.scan(names.iter().zip(blobs).collect(), has_baseline),
            Request::Advise { system } => {
                for Kept { result: FileDiagnosis { diagnosis, .. }, .. } in &mut self.logs {
                    diagnosis.system = Some(system);
                    diagnosis.advise(&self.knowledge);
                }
                self.results()
            }
            Request::Lines { log, first, count } => Reply::Lines { first, lines: self.text(log)?.lines(first, count)? },
            Request::Find { log, text } => {
                let (lines, is_complete) = self.text(log)?.find(&text)?;
                Reply::Found { lines, is_complete }
            }
            Request::Report { log, site_url, keep_private_text } => {
                let Kept { name, result, .. } = self.kept(log)?;
                let file = (self.logs.len() > 1).then_some(name.as_str());
                Reply::Report(report::markdown(
                    &self.knowledge,
                    &result.diagnosis,
                    report::Options { file, site_url: site_url.as_deref(), skipped: &self.skipped, keep_private_text },
                ))
            }
            Request::Draft { log, first, last } => {
                let lines = self.text(log)?.lines(first, (last + 1 - first).min(MAX_EXAMPLE_LINES))?;
                Reply::Draft(
                    Draft::from_lines(&self.knowledge, &lines.join("\n"), &self.kept(log)?.result.diagnosis)
                        .ok_or(io::Error::other("those lines are blank"))?,
                )
            }
            Request::Try { log, draft } => Reply::Tried(self.try_draft(self.kept(log)?, &draft)),
        })
    }

    fn kept(&self, log: usize) -> io::Result<&Kept> {
        self.logs.get(log).ok_or(io::Error::other("the log is no longer loaded"))
    }

    fn text(&self, log: usize) -> io::Result<Text<'_, BlobReader<'_>>> {
        self.kept(log).map(|kept| Text::new(BlobReader::new(&kept.blob), &kept.index))
    }

    fn scan(&mut self, mut files: Vec<(&String, &Blob)>, has_baseline: bool) -> Reply {
        let total: f64 = files.iter().map(|(_, blob)| blob.size()).sum();
        let mut read = 0.0;
        let mut advance = |bytes: usize| {
            let percent = |read: f64| (100.0 * read / total).min(100.0) as u8;
            let before = percent(read);
            read += bytes as f64;
            if percent(read) > before && read < total {
                post(&Reply::Progress(percent(read)));
            }
        };
        let mut errors = Vec::new();
        let baseline = files.pop_if(|_| has_baseline).and_then(|(name, blob)| {
            let baseline = Baseline::from_file(&self.knowledge, &mut BlobReader::new(blob).reporting(&mut advance));
            baseline.map_err(|error| errors.push(format!("{name} {error}."))).ok()
        });
        self.logs.clear();
        for (name, blob) in files {
            let mut found = Vec::new();
            let outcome = read_logs(&mut BlobReader::new(blob).reporting(&mut advance), &mut |log| {
                found.push(scan_log(
                    Scanner::new(&self.knowledge).compared_with(baseline.as_ref()).named(log.member.unwrap_or(name)),
                    name,
                    blob,
                    log,
                )?);
                Ok(())
            });
            match outcome {
                Ok(skipped) => {
                    errors.extend(skipped.iter().map(|skipped| format!("{}.", skipped.describe(name))));
                    self.logs.extend(found.into_iter().filter(|kept: &Kept| kept.result.stands(&skipped)));
                }
                Err(error) => errors.push(format!("{name} {error}.")),
            }
        }
        self.skipped = errors;
        buildlore_engine::order::sort_by_key(&mut self.logs, |kept| kept.result.urgency());
        self.results()
    }

    fn results(&self) -> Reply {
        let scanned = |(log, Kept { name, result, .. }): (usize, &Kept)| {
            let is_unknown = result.diagnosis.verdict == buildlore_engine::Verdict::Unknown;
            let search_words =
                if is_unknown { report::search_words(&self.knowledge, &result.diagnosis) } else { String::new() };
            let advice = |index| result.diagnosis.advice(&self.knowledge, index);
            let advice = (0..result.diagnosis.findings.len()).map(advice).collect();
            Scanned { log, name: name.clone(), diagnosis: result.diagnosis.clone(), advice, search_words }
        };
        Reply::Scanned { logs: self.logs.iter().enumerate().map(scanned).collect(), errors: self.skipped.clone() }
    }

    fn try_draft(&self, kept: &Kept, draft: &Draft) -> Result<String, String> {
        if self.knowledge.entry(&draft.id).is_some() {
            return Err("Another entry has this id.".to_owned());
        }
        let knowledge =
            draft.added_to(&self.knowledge).map_err(|error| format!("The pattern cannot be used: {error}."))?;
        let entry = knowledge.entry(&draft.id).ok_or("The draft has no id.")?;
        check_leads(&knowledge, entry, &draft.example)
            .map_err(|why| format!("The example does not rank this entry first: {why}."))?;
        let mut scanner = Scanner::new(&knowledge);
        scanner
            .read(&mut io::BufReader::with_capacity(READ_BYTES, BlobReader::new(&kept.blob)))
            .map_err(|error| format!("The log {error}."))?;
        let findings = scanner.finish().findings;
        match findings.iter().enumerate().find(|(_, finding)| finding.entry.as_ref() == Some(&draft.id)) {
            Some((0, finding)) => {
                Ok(format!("It matches line {} and is the first answer for this log.", finding.evidence[0].line))
            }
            Some((_, finding)) => Ok(format!(
                "It matches line {}, but line {} still ranks first.",
                finding.evidence[0].line, findings[0].evidence[0].line
            )),
            None => Err("It matches the example, but gives no finding in the log.".to_owned()),
        }
    }
}

/// Notes what the viewer needs while the scanner reads.
struct Tapped<'a> {
    text: &'a mut dyn io::BufRead,
    index: LineIndex,
    /// Of a log that is not the file's own bytes.
    copy: Option<BlobWriter>,
}

impl io::Read for Tapped<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.index.add(&buffer[..length]);
        self.copy.iter_mut().try_for_each(|copy| copy.append(&buffer[..length])).map(|()| length)
    }
}

fn scan_log(mut scanner: Scanner, name: &str, file: &Blob, log: Log) -> Result<Kept, InputError> {
    let mut text =
        Tapped { text: log.text, index: LineIndex::default(), copy: (!log.verbatim).then(BlobWriter::default) };
    scanner.read(&mut io::BufReader::with_capacity(READ_BYTES, &mut text))?;
    let result = FileDiagnosis { member: log.member.map(str::to_owned), diagnosis: scanner.finish() };
    Ok(Kept {
        name: result.name(name),
        result,
        blob: text.copy.map_or(Ok(file.clone()), BlobWriter::finish)?,
        index: text.index,
    })
}

fn post(reply: &Reply) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.post_message(&pack(reply, &[])).expect("bytes can always be posted");
}
