use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Baseline, Diagnosis, Scanner, Verdict};
use crate::input::member_name;
use crate::{InputError, Knowledge, Role, Skipped, Source, read_logs};

/// The diagnosis of a file, or of one member of an archive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileDiagnosis {
    pub member: Option<String>,
    pub diagnosis: Diagnosis,
}

impl FileDiagnosis {
    /// The log's name, given the file's.
    pub fn name(&self, file: &str) -> String {
        member_name(file, self.member.as_deref())
    }

    /// That the start of a truncated log shows no failure is no answer.
    pub fn stands(&self, skipped: &[Skipped]) -> bool {
        self.diagnosis.lead().is_some() || !skipped.iter().any(|skipped| skipped.member == self.member)
    }

    /// Sorts the job that failed before jobs that were merely cancelled, and those before jobs that passed.
    pub fn urgency(&self) -> impl Ord + use<> {
        let lead = self.diagnosis.lead();
        let has_failed = lead.is_some() && !self.diagnosis.cancelled;
        let is_whole_job = !self.member.as_deref().is_some_and(is_step_file);
        let has_cause = lead.is_some_and(|lead| lead.role == Role::Cause);
        Reverse((has_failed, lead.is_some(), has_cause, is_whole_job, self.diagnosis.verdict == Verdict::Known))
    }
}

/// GitHub's archive has each job's whole log at the top, and its steps again in a folder.
pub(super) fn is_step_file(name: &str) -> bool {
    let step = name.rsplit_once(['/', '\\']).and_then(|(_, file)| file.split_once('_'));
    step.is_some_and(|(number, title)| number.parse::<u32>().is_ok() && title.ends_with(".txt"))
}

/// Diagnoses each log in a file, which may be compressed or an archive. Also returns what was left out.
pub fn diagnose_file(
    knowledge: &Knowledge,
    name: &str,
    source: &mut dyn Source,
    baseline: Option<&Baseline>,
) -> Result<(Vec<FileDiagnosis>, Vec<Skipped>), InputError> {
    let mut results: Vec<FileDiagnosis> = Vec::new();
    let skipped = read_logs(source, &mut |log| {
        let mut scanner = Scanner::new(knowledge).compared_with(baseline).named(log.member.unwrap_or(name));
        scanner.read(log.text)?;
        results.push(FileDiagnosis { member: log.member.map(str::to_owned), diagnosis: scanner.finish() });
        Ok(())
    })?;
    results.retain(|result| result.stands(&skipped));
    results.sort_by_key(FileDiagnosis::urgency);
    Ok((results, skipped))
}

impl Baseline {
    /// Reads a good log from any file that [`diagnose_file`] takes.
    pub fn from_file(knowledge: &Knowledge, source: &mut dyn Source) -> Result<Self, InputError> {
        let mut scanner = Scanner::new(knowledge).remembering();
        read_logs(source, &mut |log| scanner.read(log.text).map(|()| scanner.feed(b"\n")))?;
        Ok(scanner.into_baseline())
    }
}
