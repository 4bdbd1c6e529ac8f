//! What the page and its worker say to each other. A message is an array: these bytes, then any blobs.

use buildlore_engine::draft::Draft;
use buildlore_engine::{Diagnosis, Node, System};
use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use web_sys::Blob;

/// `log` is a position in the worker's list of scanned logs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// One name for each blob. The good log, if there is one, is the last.
    Scan {
        names: Vec<String>,
        has_baseline: bool,
    },
    /// The logs again, with commands for this system.
    Advise {
        system: System,
    },
    Lines {
        log: usize,
        first: u64,
        count: u64,
    },
    Find {
        log: usize,
        text: String,
    },
    Report {
        log: usize,
        site_url: Option<String>,
        keep_private_text: bool,
    },
    Draft {
        log: usize,
        first: u64,
        last: u64,
    },
    Try {
        log: usize,
        draft: Draft,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// In percent. The scan's result is still to come.
    Progress(u8),
    Scanned {
        logs: Vec<Scanned>,
        errors: Vec<String>,
    },
    Lines {
        first: u64,
        lines: Vec<String>,
    },
    Found {
        lines: Vec<u64>,
        is_complete: bool,
    },
    Report(String),
    Draft(Draft),
    Tried(Result<String, String>),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scanned {
    pub log: usize,
    pub name: String,
    pub diagnosis: Diagnosis,
    /// For each finding. Only the worker has the indexes that it is worked out from.
    pub advice: Vec<Vec<Node>>,
    /// The leading error, without anything private or particular.
    pub search_words: String,
}

pub fn pack(message: &impl Serialize, blobs: &[Blob]) -> Array {
    let bytes = postcard::to_stdvec(message).expect("plain data always encodes");
    let mut packed = Array::of1(&Uint8Array::from(&bytes[..]));
    packed.extend(blobs);
    packed
}

pub fn unpack<T: DeserializeOwned>(packed: &Array) -> Option<T> {
    postcard::from_bytes(&Uint8Array::new(&packed.get(0)).to_vec()).ok()
}
