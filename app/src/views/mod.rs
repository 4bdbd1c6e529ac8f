//! Views that need no log: the frame, the list of entries, and an entry.

mod browse;
mod entry;
mod frame;
mod prose;

use std::rc::Rc;

use yew::prelude::*;

pub use browse::{browse, not_found, result_list};
pub use entry::{basis, entry};
pub use frame::{footer, header, update_notice};
pub use prose::{Copyable, prose, text_with_code};

use crate::browser::Link;
use crate::{Root, Route, Site};

/// What every view may need.
#[derive(Clone, PartialEq)]
pub struct Page {
    pub site: Rc<Site>,
    pub root: Root,
    /// `None` while a page is pre-rendered.
    pub link: Option<Link>,
    /// The articles and indexes have arrived. Until then there are verdicts, but no advice.
    pub is_complete: bool,
}

impl Page {
    pub fn entry_href(&self, id: &str) -> String {
        self.root.href(&Route::Entry(id.to_owned()))
    }
}

/// A link that leaves the site. It opens a new tab, so the log stays loaded in this one.
pub fn external(href: String, label: impl Into<Html>) -> Html {
    html! { <a {href} target="_blank" rel="noopener noreferrer">{ label.into() }</a> }
}

/// `1 line`, `5,000 lines`.
pub fn counted(count: u64, one: &str, many: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {}", groups.join(","), if count == 1 { one } else { many })
}

/// Keys each item by its position; Yew 0.23 can misplace the items of a list that has no keys.
pub fn keyed(items: impl IntoIterator<Item = Html>) -> Html {
    items.into_iter().enumerate().map(|(key, item)| html! { <key={key}>{ item }</> }).collect()
}
