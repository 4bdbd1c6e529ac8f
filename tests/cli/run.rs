//! `run` behaves as the bare command does. Each test waits for what the command says, and never for a set time.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::support::*;

/// Turns a hang into a failure.
const PATIENCE: Timespec = Timespec { tv_sec: 120, tv_nsec: 0 };
/// Keeps a script alive, and lets its traps run at once.
const IDLE: &str = "echo ready; while :; do sleep 0.05 & wait; done";

fn project() -> Sandbox {
    let sandbox = Sandbox::new().with("log", NO_HEADER);
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    sandbox
}

/// Runs a line in which `run` stands for `buildlore run --`.
fn shell(sandbox: &Sandbox, line: &str) -> Command {
    let mut command = sandbox.command("bash");
    command.env("TMPDIR", sandbox.path("tmp")).env("NO_COLOR", "1");
    command.args(["-c", &line.replace("run ", &format!("{BINARY} run -- "))]);
    command
}

fn ran(sandbox: &Sandbox, line: &str) -> Ran {
    finish(&mut shell(sandbox, line), b"")
}

/// A process in a group of its own, and all that it has printed so far.
struct Job {
    child: Child,
    output: File,
    seen: String,
}

impl Job {
    fn piped(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).process_group(0);
        Self { child: command.spawn().unwrap(), output: std::os::fd::OwnedFd::from(reader).into(), seen: String::new() }
    }

    fn on_terminal(mut command: Command) -> Self {
        let pty = rustix_openpty::openpty(None, Some(&size(24, 80))).unwrap();
        let end = || pty.user.try_clone().unwrap();
        command.stdin(end()).stdout(end()).stderr(end());
        // SAFETY: these are two system calls, which neither allocate nor lock.
        unsafe {
            command.pre_exec(|| {
                rustix::process::setsid()?;
                Ok(rustix::process::ioctl_tiocsctty(std::os::fd::BorrowedFd::borrow_raw(0))?)
            });
        }
        Self { child: command.spawn().unwrap(), output: pty.controller.into(), seen: String::new() }
    }

    fn read_more(&mut self) -> bool {
        let ready = poll(&mut [PollFd::new(&self.output, PollFlags::IN)], Some(&PATIENCE)).unwrap();
        assert_eq!(ready, 1, "nothing came after:\n{}", self.seen);
        let mut buffer = [0; 4096];
        let length = self.output.read(&mut buffer).unwrap_or(0);
        self.seen += &String::from_utf8_lossy(&buffer[..length]);
        length > 0
    }

    #[track_caller]
    fn until(&mut self, words: &str) -> &mut Self {
        while !self.seen.contains(words) {
            assert!(self.read_more(), "no {words:?} in:\n{}", self.seen);
        }
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.output.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Waits until every process has closed the output.
    fn end(&mut self) -> ExitStatus {
        while self.read_more() {}
        self.child.wait().unwrap()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _ = kill_process_group(self.pid(), Signal::KILL);
        }
    }
}

fn size(ws_row: u16, ws_col: u16) -> Winsize {
    Winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 }
}

#[test]
fn a_command_that_fails_without_a_word_of_error_is_not_called_clean() {
    for script in ["exit 1", "echo Successfully installed a-1; exit 1", "echo packing widgets; exit 1"] {
        let ran = finish(Sandbox::new().command(BINARY).args(["run", "--", "sh", "-c", script]), b"");
        ran.says(1, "Unknown failure");
    }
}

#[test]
fn output_input_and_the_exit_code_pass_through() {
    let sandbox = project();
    let passed = finish(&mut shell(&sandbox, "run sh -c '[ -t 1 ] || cat log -'"), b"typed\r");
    assert_eq!((passed.code, passed.out, passed.err.as_str()), (0, format!("{NO_HEADER}typed\r"), ""));
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
    let failed = ran(&sandbox, "run sh -c 'echo building; cat log >&2; exit 3'");
    assert_eq!(failed.says(3, "libssl-dev").out, "building\n");
    assert!(failed.err.starts_with(NO_HEADER));
}

#[test]
fn merged_outputs_keep_their_order() {
    let sandbox = project().with("build", "for n in $(seq 2000); do echo out $n; echo err $n >&2; done");
    let bare = ran(&sandbox, "sh build 2>&1").out;
    assert_eq!(ran(&sandbox, "run sh build 2>&1").out, bare);
    assert_eq!(ran(&sandbox, "run sh build >file 2>&1; cat file").out, bare);
}

#[test]
fn the_log_of_a_failure_is_private_and_has_the_lines_that_are_cited() {
    let sandbox = project();
    let mut command = sandbox.command(BINARY);
    command.env("TMPDIR", sandbox.path("tmp")).args(["run", "--format=json", "seq 50000; cat log >&2; seq 9; exit 1"]);
    let err = finish(&mut command, b"").err;
    let path = err.lines().find_map(|line| line.strip_prefix("The log is in ")).expect(&err);
    assert_eq!(std::fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
    let (log, answer) = (sandbox.read(path), serde_json::from_str(err.lines().last().unwrap()).unwrap());
    assert_eq!(log.lines().count(), 50_010);
    assert_eq!(log.lines().nth(lead(&answer).2 as usize - 1), Some(NO_HEADER.trim_end()));
}

#[test]
fn a_log_that_cannot_be_kept_does_not_disturb_the_build() {
    let sandbox = project();
    for obstacle in ["ulimit -f 200", "export TMPDIR=gone"] {
        for (build, line) in [("cat log; seq 90000", " 1 │ main.c"), ("seq 90000; cat log", " 90001 │ main.c")] {
            let failed = ran(&sandbox, &format!("{obstacle}; run '{build}; exit 3'"));
            assert_eq!(failed.says(3, "could not be kept").says(3, line).out.lines().count(), 90_001);
        }
    }
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn lost_output_is_a_failure() {
    let sandbox = project();
    ran(&sandbox, "run echo built >/dev/full").says(1, "cannot write the output of `echo`");
    ran(&sandbox, "run 'seq 90000; exit 3' >/dev/full").says(3, "No space left");
    assert_eq!(ran(&sandbox, "run 'echo built >&2' 2>/dev/full").code, 1);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let ended = ran(&project(), "run yes | head -1; echo ${PIPESTATUS[0]}");
    assert_eq!((ended.out.as_str(), ended.err.as_str()), ("y\n141\n", ""));
}

#[test]
fn a_background_process_is_neither_awaited_nor_cut_off() {
    let script = "(trap '' HUP; read go <gate; echo late; echo alive) & seq 30000; cat log; exit 3";
    for start in [Job::piped, Job::on_terminal] {
        let sandbox = project().with("build", script);
        let mut job = start(shell(&sandbox, "mkfifo gate; run sh build; echo code $?; echo >gate; read done"));
        job.until("30000").until("libssl-dev").until("code 3").until("alive");
        kill_process(job.pid(), Signal::KILL).unwrap();
        job.end();
    }
}

#[test]
fn a_background_process_that_never_stops_printing_is_not_awaited() {
    let sandbox = project();
    let ended = ran(&sandbox, "run 'yes & echo $! >pid' >/dev/null 2>&1; echo code $?; kill $(cat pid)");
    assert_eq!((ended.code, ended.out.as_str()), (0, "code 0\n"));
}

#[test]
fn a_terminal_stays_one_and_shows_the_same_bytes() {
    let sandbox =
        project().with("build", r"[ -t 1 ] && [ -t 2 ] && printf '\033[31ma\n\tb\r\n'; echo c >&2; stty size <&1");
    let screen = |line: &str| {
        let mut job = Job::on_terminal(shell(&sandbox, line));
        assert!(job.end().success());
        job.seen.clone()
    };
    assert_eq!(screen("sh build"), "\x1b[31ma\r\n\tb\r\r\nc\r\n24 80\r\n");
    assert_eq!(screen("run sh build"), screen("sh build"));
    assert_eq!(screen("run '[ -t 1 ] || [ ! -t 2 ] || echo split >&2' >file"), "split\r\n");
}

#[test]
fn prompts_and_keyboard_modes_work() {
    let script = "printf 'Name: '; read name; printf 'Key: ' >/dev/tty; read key </dev/tty; echo \"got $name $key\"
        stty -icanon <&1; echo menu; read go <gate; stty icanon <&1";
    let sandbox = project().with("build", script);
    let mut job = Job::on_terminal(shell(&sandbox, "mkfifo gate; run sh build; echo code $?; read done"));
    let takes_lines = |job: &Job| tcgetattr(&job.output).unwrap().local_modes.contains(LocalModes::ICANON);
    job.until("Name: ").press("a\n").until("Key: ").press("b\n").until("got a b");
    assert!(!takes_lines(job.until("menu")));
    sandbox.write("gate", "\n");
    assert!(takes_lines(job.until("code 0")));
    assert!(job.press("\n").end().success());
}

#[test]
fn a_pager_that_reads_its_standard_error_gets_the_keys() {
    let script = "stty -icanon -echo opost <&2; printf more; head -c1 <&2; echo ' pressed'; stty icanon echo <&2";
    let sandbox = project().with("build", script);
    let mut job = Job::on_terminal(shell(&sandbox, "run sh build"));
    assert!(job.until("more").press("q").end().success());
    assert_eq!(job.seen, "moreq pressed\r\n");
}

#[test]
fn the_window_size_follows() {
    let sandbox = project().with("build", format!("trap 'stty size <&1' WINCH; {IDLE}"));
    let mut job = Job::on_terminal(shell(&sandbox, "exec run sh build"));
    tcsetwinsize(&job.until("ready").output, size(50, 132)).unwrap();
    assert_eq!(job.until("50 132").press("\x03").end().signal(), Some(libc::SIGINT));
}

#[test]
fn a_signal_arrives_once_and_the_clean_up_is_diagnosed() {
    for (name, signal) in [("INT", Signal::INT), ("TERM", Signal::TERM), ("HUP", Signal::HUP), ("QUIT", Signal::QUIT)] {
        for send in [kill_process, kill_process_group] {
            // ALRM ends the script, and goes the same way as a second copy of the signal would.
            let script = format!("trap 'echo caught' {name}; trap 'sleep 0.1; cat log; exit 7' ALRM; {IDLE}");
            let sandbox = project().with("build", script);
            let mut job = Job::piped(shell(&sandbox, "ulimit -c 0; exec run sh build"));
            send(job.until("ready").pid(), signal).unwrap();
            kill_process(job.until("caught").pid(), Signal::ALARM).unwrap();
            assert_eq!(job.until("libssl-dev").end().code(), Some(7));
            assert_eq!(job.seen.matches("caught").count(), 1, "{name}: {}", job.seen);
        }
    }
}

#[test]
fn several_signals_to_the_group_arrive_once_each() {
    let script = format!("trap 'echo hup' HUP; trap 'echo term' TERM; trap 'sleep 0.1; exit 0' ALRM; {IDLE}");
    let sandbox = project().with("build", script);
    let mut job = Job::piped(shell(&sandbox, "exec run sh build"));
    // While buildlore is stopped the signals pile up, and it finds them all at once.
    kill_process(job.until("ready").pid(), Signal::STOP).unwrap();
    [Signal::HUP, Signal::TERM].into_iter().for_each(|signal| kill_process_group(job.pid(), signal).unwrap());
    kill_process(job.pid(), Signal::CONT).unwrap();
    kill_process(job.until("hup").until("term").pid(), Signal::ALARM).unwrap();
    assert!(job.end().success());
    assert_eq!(["hup\n", "term\n"].map(|word| job.seen.matches(word).count()), [1, 1], "{}", job.seen);
}

#[test]
fn ctrl_c_is_diagnosed_and_stops_the_calling_script() {
    // The second command moves to a process group of its own, where the terminal's signal does not reach it.
    for line in ["run sh build; echo went on", "run perl -e 'setpgrp; exec @ARGV' sh build; echo went on"] {
        let sandbox = project().with("build", format!("trap 'cat log; trap - INT; kill -INT $$' INT; {IDLE}"));
        let mut job = Job::on_terminal(shell(&sandbox, line));
        assert!(!job.until("ready").press("\x03").until("libssl-dev").end().success());
        assert!(!job.seen.contains("went on"), "{}", job.seen);
    }
}

#[test]
fn ctrl_z_stops_the_job_and_fg_resumes_it() {
    let sandbox = project().with("build", "echo ready; read word; echo got $word");
    let mut job = Job::on_terminal(shell(&sandbox, "set -m; run sh build; echo stopped $?; fg"));
    job.until("ready").press("\x1a").until(&format!("stopped {}", 128 + libc::SIGTSTP)).press("on\n").until("got on");
    assert!(job.end().success());
}

#[test]
fn death_by_a_signal_is_passed_on() {
    for signal in [libc::SIGKILL, libc::SIGTERM, libc::SIGSEGV] {
        let sandbox = project();
        let mut job = Job::piped(shell(&sandbox, &format!("ulimit -c 0; exec run 'cat log; kill -{signal} $$'")));
        assert_eq!(job.until("libssl-dev").end().signal(), Some(signal));
    }
}

#[test]
fn killing_us_kills_the_command() {
    let sandbox = project().with("build", "trap 'echo guarded' USR1; exec 3>held; echo ready; while :; do :; done");
    // `cat` ends when the command, which alone holds the named pipe open, has died.
    let mut job = Job::piped(shell(&sandbox, "mkfifo held; (cat held; echo released) & exec run sh build"));
    kill_process(job.until("ready").pid(), Signal::USR1).unwrap();
    kill_process(job.until("guarded").pid(), Signal::KILL).unwrap();
    assert_eq!(job.until("released").end().signal(), Some(libc::SIGKILL));
}

#[test]
fn an_ignored_signal_stays_ignored() {
    ran(&project(), "trap '' HUP; run 'kill -HUP $$ $PPID; echo survived'").says(0, "survived");
}

#[test]
fn broken_settings_do_not_stop_the_build() {
    for (settings, complaint) in [("kbs = 1", "unknown field"), ("kb = ['gone']", "gone"), ("kb = ['kb']", "notes.md")]
    {
        let sandbox = project().with("buildlore.toml", settings).with("kb/notes.md", "To do");
        ran(&sandbox, "run echo built").says(0, "built\n").says(0, complaint);
        ran(&sandbox, "run 'cat log; exit 3'").says(3, "only its built-in entries").says(3, "libssl-dev");
    }
}

#[test]
fn what_a_shell_would_run_runs() {
    let sandbox = project().with("plain", "echo \"script $1\"").with("my tool", "#!/bin/sh\necho spaced");
    ran(&sandbox, "run CFLAGS=-O2 'A=b c' printenv CFLAGS A").says(0, "-O2\nb c\n");
    ran(&sandbox, "run 'A=b printenv A && echo c'").says(0, "b\nc\n");
    ran(&sandbox, "chmod +x plain; run ./plain 'a b'").says(0, "script a b");
    ran(&sandbox, "chmod +x my*; run './my tool'").says(0, "spaced");
}

#[test]
fn a_command_that_cannot_start_gets_a_hint() {
    let sandbox = project().with("configure", "#!/bin/sh\r\n");
    ran(&sandbox, "run no-such-program").says(127, "cannot run");
    ran(&sandbox, "run 'make -j8' all").says(127, "quote the whole line");
    ran(&sandbox, "run ./configure").says(126, "chmod +x ./configure");
    ran(&sandbox, "chmod +x configure; run ./configure").says(127, "#! line");
    ran(&sandbox, "run configure").says(127, "Write ./configure");
}
