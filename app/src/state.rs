//! The log and its diagnosis. They outlive the views, so browsing entries never loses them.

use std::rc::Rc;

use buildlore_engine::System;
use buildlore_engine::draft::Draft;
use web_sys::Blob;
use yew::AttrValue;

use crate::protocol::{Reply, Scanned};

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: String,
    pub blob: Blob,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// What the paste box shows. A long paste is only in `inputs`, since a textarea would freeze on it.
    pub text: AttrValue,
    pub inputs: Vec<Input>,
    pub baseline: Option<Input>,
    /// Counts scans, so that a late reply to an earlier one is ignored.
    pub scan: u32,
    /// In percent, while a scan runs.
    pub progress: Option<u8>,
    pub logs: Vec<Rc<Scanned>>,
    /// The scan that `logs` came from.
    pub answered: u32,
    pub errors: Vec<String>,
    pub was_interrupted: bool,
    pub selected: usize,
    /// Kept when another log is loaded; only its author discards it.
    pub draft: Option<Draft>,
}

pub enum Action {
    Load {
        text: AttrValue,
        inputs: Vec<Input>,
    },
    Compare(Option<Input>),
    Retry,
    Replied {
        scan: u32,
        reply: Reply,
    },
    Cancel,
    Crashed,
    Select(usize),
    /// Only the worker has anything to do.
    Advise(System),
    Draft(Option<Draft>),
}

impl State {
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Load { text, inputs } => {
                (self.text, self.inputs) = (text, inputs);
                self.restart();
            }
            Action::Compare(baseline) => {
                self.baseline = baseline;
                self.restart();
            }
            Action::Retry => self.restart(),
            Action::Replied { scan, .. } if scan != self.scan => {}
            Action::Replied { reply: Reply::Progress(percent), .. } => {
                self.progress = Some(percent);
                self.logs.clear();
            }
            Action::Replied { reply: Reply::Scanned { logs, errors }, .. } => self.settle(logs, errors),
            Action::Replied { .. } | Action::Crashed => {
                self.interrupt("The scanner stopped unexpectedly. Your log is still loaded.")
            }
            Action::Cancel => self.interrupt("The scan was cancelled."),
            Action::Select(position) => self.selected = position,
            Action::Advise(_) => {}
            Action::Draft(draft) => self.draft = draft,
        }
    }

    pub fn shown(&self) -> Option<&Rc<Scanned>> {
        self.logs.get(self.selected)
    }

    fn restart(&mut self) {
        self.scan += 1;
        self.errors.clear();
        self.was_interrupted = false;
        self.progress = Some(0);
        if self.inputs.is_empty() {
            self.settle(Vec::new(), Vec::new());
        } else if self.text.is_empty() {
            // While someone types, the last answer stays up so that the page does not flicker.
            self.logs.clear();
        }
    }

    fn interrupt(&mut self, message: &str) {
        self.scan += 1;
        self.was_interrupted = true;
        self.settle(Vec::new(), vec![message.to_owned()]);
    }

    fn settle(&mut self, logs: Vec<Scanned>, errors: Vec<String>) {
        self.logs = logs.into_iter().map(Rc::new).collect();
        self.selected = if self.answered == self.scan { self.selected } else { 0 };
        (self.errors, self.progress, self.answered) = (errors, None, self.scan);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_to_a_cancelled_scan_is_ignored() {
        let mut state = State { scan: 1, progress: Some(0), ..State::default() };
        state.apply(Action::Replied { scan: 1, reply: Reply::Progress(40) });
        assert_eq!(state.progress, Some(40));
        state.apply(Action::Cancel);
        state.apply(Action::Replied { scan: 1, reply: Reply::Progress(60) });
        assert_eq!((state.progress, state.errors.len()), (None, 1));
    }
}
