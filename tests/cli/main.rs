//! End to end, through the binary.

mod action;
mod advice;
mod archives;
mod captured;
mod check;
mod contribute;
mod faults;
mod gpu_builds;
mod input;
mod output;
mod reasoning;
mod redaction;
#[cfg(unix)]
mod run;
mod site;
mod support;
mod team;
mod verify;
mod whole_logs;
mod wrapped;
