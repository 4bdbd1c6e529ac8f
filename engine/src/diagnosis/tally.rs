//! The messages of a run. Repeats merge and floods are thinned, so that memory does not grow with the log.

use foldhash::HashMap;

use super::message::{Detail, Fate, Key, Message};

/// How many distinct messages of one rule are kept.
const MAX_VARIANTS: usize = 24;
/// Of those, this many of the first stay whatever follows.
const KEPT_FIRST: usize = 12;

#[derive(Default)]
pub(super) struct Tally {
    pub messages: Vec<Message>,
    /// Where each rule's messages are.
    places: HashMap<usize, Vec<usize>>,
    /// Occurrences of the messages that were dropped.
    pub dropped: u64,
}

impl Tally {
    /// Counts an occurrence, and returns its message. `describe` is called only while there is room for more detail.
    pub fn count(&mut self, key: Key, describe: impl FnOnce(Detail) -> Message) -> usize {
        // An earlier occurrence that the run has got past says nothing about this one.
        let is_same = |message: &Message| message.key == key && message.fate >= Fate::Open;
        match self.find(key.owner, is_same) {
            Some(place) if self.messages[place].is_full() => {
                self.messages[place].count += 1;
                place
            }
            Some(place) => {
                self.messages[place].absorb(describe(Detail::Repeat));
                place
            }
            None => self.insert(describe(Detail::Whole)),
        }
    }

    /// Takes over the messages of a run that has ended.
    pub fn append(&mut self, ended: Self) {
        self.dropped += ended.dropped;
        for message in ended.messages {
            let standing = |message: &Message| (message.key, message.fate, message.is_sealed, message.in_failed_step);
            match self.find(message.key.owner, |known| standing(known) == standing(&message)) {
                Some(place) => self.messages[place].absorb(message),
                None => _ = self.insert(message),
            }
        }
    }

    fn find(&self, owner: usize, is_same: impl Fn(&Message) -> bool) -> Option<usize> {
        self.places.get(&owner)?.iter().copied().find(|&place| is_same(&self.messages[place]))
    }

    /// When the rule has no room, the message least likely to lead gives way, so the error that ends a run stays.
    fn insert(&mut self, message: Message) -> usize {
        let places = self.places.entry(message.key.owner).or_default();
        if places.len() < MAX_VARIANTS {
            places.push(self.messages.len());
            self.messages.push(message);
            return self.messages.len() - 1;
        }
        let worth = |&place: &usize| {
            let Message { in_failed_step, fate, cascade, position, .. } = self.messages[place];
            let is_in_latest_cascade = cascade == message.cascade;
            (in_failed_step, fate >= Fate::Open, is_in_latest_cascade && cascade == position, fate, position)
        };
        let place = places[KEPT_FIRST..].iter().copied().min_by_key(worth).expect("more are kept than the first");
        self.dropped += std::mem::replace(&mut self.messages[place], message).count;
        place
    }
}
