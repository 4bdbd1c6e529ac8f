//! What `run` can see and a log cannot show: the system, the compiler on `PATH`, installed packages and `config.log`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use buildlore_engine::{Diagnosis, Knowledge, Node, System, Verdict, diagnose, diagnose_file};

/// Prints what the signals read facts from.
const DESCRIBE: &str = "cat /etc/os-release; sw_vers; command -v ${CC:-cc}; ${CC:-cc} -v";
/// `config.log` is written before the kernel's clock for files has caught up with ours.
const CLOCK_SLACK_SECONDS: u64 = 1;

/// Adds the machine's facts where the log shows none, and works the advice out again.
pub fn consult(knowledge: &Knowledge, diagnosis: &mut Diagnosis) {
    // A container's build says nothing about this machine.
    if diagnosis.environment.iter().any(|fact| fact.value == "Docker") {
        return;
    }
    let Ok(output) = Command::new("sh").args(["-c", DESCRIBE]).stdin(Stdio::null()).output() else { return };
    let mut machine = diagnose(knowledge, &[output.stdout, output.stderr].concat());
    machine.environment.retain(|fact| diagnosis.environment.iter().all(|shown| shown.name != fact.name));
    machine.environment.iter_mut().for_each(|fact| fact.line = 0);
    diagnosis.environment.extend(machine.environment);
    let is_here = diagnosis.system.is_none_or(|shown| Some(shown) == machine.system);
    diagnosis.system = diagnosis.system.or(machine.system);
    if is_here && diagnosis.lead().is_some() {
        diagnosis.installed = installed_already(&diagnosis.advice(knowledge, 0), machine.system);
    }
    diagnosis.advise(knowledge);
}

fn installed_already(advice: &[Node], system: Option<System>) -> Vec<String> {
    let query = match system {
        Some(System::Debian) => r#"[ "$(dpkg-query -Wf '${db:Status-Status}' -- "$0")" = installed ]"#,
        Some(System::Fedora) => r#"rpm -q --whatprovides -- "$0""#,
        Some(System::Arch) => r#"pacman -Q -- "$0""#,
        Some(System::Alpine) => r#"apk info -e -- "$0""#,
        Some(System::Brew) => r#"brew --prefix --installed -- "$0""#,
        _ => return Vec::new(),
    };
    let is_installed = |package: &&String| {
        let asked = Command::new("sh").args(["-c", query, package.trim_matches('\'')]).stdin(Stdio::null()).output();
        asked.is_ok_and(|output| output.status.success())
    };
    let installs =
        advice.iter().filter_map(|node| if let Node::Install(install) = node { Some(install) } else { None });
    installs.flat_map(|install| &install.packages).filter(is_installed).cloned().collect()
}

/// The diagnosis of the `config.log` that the failure points to, if this run wrote it and it tells more.
pub fn config_log(knowledge: &Knowledge, diagnosis: &Diagnosis, started: SystemTime) -> Option<(PathBuf, Diagnosis)> {
    let lead = diagnosis.lead().filter(|lead| lead.surroundings().contains("config.log"))?;
    let folder = lead.surroundings().split_once("error: in '").and_then(|(_, rest)| rest.split_once("':"));
    let path = Path::new(folder.map_or("", |(folder, _)| folder)).join("config.log");
    let written = path.metadata().ok().filter(std::fs::Metadata::is_file)?.modified().ok()?;
    (started.duration_since(written).unwrap_or_default().as_secs() <= CLOCK_SLACK_SECONDS).then_some(())?;
    let (mut logs, _) = diagnose_file(knowledge, "config.log", &mut std::fs::File::open(&path).ok()?, None).ok()?;
    let mut found = logs.pop()?.diagnosis;
    consult(knowledge, &mut found);
    (found.verdict == Verdict::Known && found.lead()?.entry != lead.entry).then_some((path, found))
}
