//! The matches of entries' `requires`, `given` and `unless`, for as long as each holds.

use foldhash::HashMap;

use super::Evidence;
use super::message::{Message, Reading};
use crate::matching::Purpose;
use crate::{Captures, Knowledge};

struct Met {
    evidence: Evidence,
    captures: Captures,
    last_position: u64,
}

/// By probe.
#[derive(Default)]
pub(super) struct Conditions(HashMap<usize, Met>);

impl Conditions {
    pub fn note(&mut self, probe: usize, position: u64, captures: Captures, evidence: impl FnOnce() -> Evidence) {
        self.0.entry(probe).or_insert_with(|| Met { evidence: evidence(), captures, last_position: 0 }).last_position =
            position;
    }

    /// Leaves the message with the best of its readings that applies. False if none does.
    pub fn settle(&self, knowledge: &Knowledge, message: &mut Message) -> bool {
        let since = message.last_success;
        let holds = |(probe, purpose)| match (self.0.get(&probe), purpose) {
            // What a command printed before it succeeded cannot switch off an entry for a later one.
            (Some(met), Purpose::Unless) => Some(met.last_position) <= since,
            (met, _) => met.is_some() != (purpose == Purpose::Unless),
        };
        let applies = |reading: &Reading| knowledge.conditions(reading.owner).all(holds);
        let Some(mut reading) = message.readings.drain(..).find(applies) else { return false };
        let required = knowledge.conditions(reading.owner).filter(|(_, purpose)| *purpose != Purpose::Unless);
        for met in required.filter_map(|(probe, _)| self.0.get(&probe)) {
            reading.context.insert(0, met.evidence.clone());
            reading.captures.extend(&met.captures);
        }
        message.key.owner = reading.owner;
        message.readings.push(reading);
        true
    }

    /// Only facts outlast their step.
    pub fn end_step(&mut self, knowledge: &Knowledge) {
        self.0.retain(|&probe, _| knowledge.probes()[probe].purpose == Purpose::Given);
    }
}
