//! Writes a diagnosis in the format that was asked for.

use std::borrow::Cow;
use std::io::{self, Write};

use anyhow::Result;
use buildlore_engine::{Diagnosis, Knowledge, Role, report, search};
use serde::Serialize;
use serde_json::{Value, json};

use crate::answer;
use crate::args::{Format, Output};
use crate::config::Config;
use crate::github::annotation;
use crate::terminal::{self, BOLD, DIM, inert_line};

/// GitHub shows no more error annotations than this for one step.
const MAX_ANNOTATIONS: usize = 10;
/// Skipped files after these are only counted, except in JSON.
const MAX_SKIPPED_NAMED: usize = 5;

/// Which log a diagnosis is of.
#[derive(Serialize)]
pub struct Heading<'a> {
    pub file: &'a str,
    /// False when there is only one log, and the user has just named it.
    #[serde(skip)]
    pub is_shown: bool,
    pub skipped: &'a [Unscanned],
}

/// A file or member that was not scanned, or not to its end.
#[derive(Serialize)]
pub struct Unscanned {
    pub file: String,
    pub reason: String,
    #[serde(skip)]
    pub may_hold_log: bool,
}

impl<'a> Heading<'a> {
    pub fn shown(file: &'a str) -> Self {
        Self { file, is_shown: true, skipped: &[] }
    }
}

/// A sentence for each of the first few, those that may hold a log first.
pub fn skip_notes(skipped: &[Unscanned]) -> Vec<String> {
    let mut skipped: Vec<&Unscanned> = skipped.iter().collect();
    skipped.sort_by_key(|item| !item.may_hold_log);
    let more = skipped.len().saturating_sub(MAX_SKIPPED_NAMED);
    let named = skipped.iter().take(MAX_SKIPPED_NAMED).map(|item| format!("{} {}", item.file, item.reason));
    named.chain((more > 0).then(|| format!("{more} more, which --format json lists"))).collect()
}

pub struct Printer<'a> {
    pub knowledge: &'a Knowledge,
    pub config: &'a Config,
    pub options: &'a Output,
}

impl Printer<'_> {
    pub fn print(&self, out: &mut dyn Write, heading: &Heading, diagnosis: &Diagnosis) -> Result<()> {
        let mut diagnosis = Cow::Borrowed(diagnosis);
        if self.options.system.is_some() {
            diagnosis.to_mut().system = self.options.system;
            diagnosis.to_mut().advise(self.knowledge);
        }
        let diagnosis = &*diagnosis;
        let text = if self.options.explain { answer::explained } else { answer::brief };
        match self.options.format {
            Format::Text if heading.is_shown => {
                writeln!(out, "{DIM}──{DIM:#} {BOLD}{}{BOLD:#}", inert_line(heading.file))?;
                text(out, self.knowledge, diagnosis)?;
                writeln!(out)?;
            }
            Format::Text => text(out, self.knowledge, diagnosis)?,
            Format::Json => {
                #[derive(Serialize)]
                struct Named<'a> {
                    #[serde(flatten)]
                    diagnosis: &'a Diagnosis,
                    #[serde(flatten)]
                    heading: &'a Heading<'a>,
                    nearest: Vec<Value>,
                }
                let nearest =
                    search::nearest(self.knowledge, diagnosis).into_iter().flat_map(|results| results.entries);
                let nearest = nearest.map(|entry| json!({"entry": entry.id, "title": entry.neutral_title()})).collect();
                writeln!(out, "{}", serde_json::to_string(&Named { diagnosis, heading, nearest })?)?;
            }
            Format::Markdown => {
                let site_url = self.config.site.base_url.as_ref().map(|url| format!("{}/", url.trim_end_matches('/')));
                let options = report::Options {
                    file: heading.is_shown.then_some(heading.file),
                    site_url: site_url.as_deref(),
                    skipped: &skip_notes(heading.skipped),
                    keep_private_text: self.options.no_redact,
                };
                writeln!(out, "{}", terminal::inert(&report::markdown(self.knowledge, diagnosis, options)))?;
            }
            Format::Github => self.annotate(out, heading, diagnosis)?,
        }
        Ok(())
    }

    fn annotate(&self, out: &mut dyn Write, heading: &Heading, diagnosis: &Diagnosis) -> io::Result<()> {
        let redactor = (!self.options.no_redact).then(|| diagnosis.redactor([heading.file]));
        let redacted = redactor.as_ref().map(|redactor| diagnosis.redacted(self.knowledge, redactor));
        let shared = |text: &str| redactor.as_ref().map_or(text.to_owned(), |redactor| redactor.redact(text));
        let (diagnosis, file) = (redacted.as_ref().unwrap_or(diagnosis), shared(heading.file));
        let mut say =
            |level, title: &str, message: &str| writeln!(out, "{}", annotation(level, &[("title", title)], message));
        let others = diagnosis.with_role(Role::Cause).skip(1);
        for finding in diagnosis.lead().into_iter().chain(others).take(MAX_ANNOTATIONS) {
            let evidence = &finding.evidence[0];
            let advice =
                if finding.advice.is_empty() { diagnosis.hint.as_deref().unwrap_or_default() } else { &finding.advice };
            say(
                "error",
                &finding.title,
                format!("{file}, line {}: {}\n\n{advice}", evidence.line, evidence.text).trim_end(),
            )?;
        }
        if diagnosis.lead().is_none() {
            say("notice", "buildlore", &format!("{file}: {}", diagnosis.headline()))?;
        }
        if !heading.skipped.is_empty() {
            say("warning", "Not scanned", &shared(&skip_notes(heading.skipped).join("\n")))?;
        }
        Ok(())
    }
}
