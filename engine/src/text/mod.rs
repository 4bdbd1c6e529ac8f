//! From a log's text to the clean rows that patterns see.

mod blocks;
mod clean;
mod document;
mod html;
mod json;
mod prefix;
mod rows;
mod splitter;
mod template;
mod unwrap;
mod wrapping;

pub(crate) use blocks::{Block, Blocks};
pub use clean::{clean_text, strip_escapes};
pub(crate) use rows::Rows;
use splitter::Splitter;
