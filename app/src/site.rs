//! A site's data, and its links to the repository that holds its entries.

use buildlore_engine::draft::Draft;
use buildlore_engine::{Entry, Knowledge};
use serde::{Deserialize, Serialize};

/// GitHub refuses prefilled links near 8,000 bytes, and sooner for someone who is signed out.
const MAX_URL_BYTES: usize = 6000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub title: String,
    /// The repository's web address, with no final slash.
    pub repository: Option<String>,
    pub branch: String,
    /// Where new entries go in the repository, ending in `/`.
    pub entries_folder: String,
    /// The site's public address, ending in `/`.
    pub base_url: Option<String>,
}

pub struct Site {
    pub settings: Settings,
    pub knowledge: Knowledge,
}

/// A page has one site, so comparing its content on each render would be wasted.
impl PartialEq for Site {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Site {
    /// The settings, rules and titles.
    pub fn to_core(&self) -> Result<Vec<u8>, postcard::Error> {
        Ok([postcard::to_stdvec(&self.settings)?, self.knowledge.to_core()].concat())
    }

    /// `shards` are those that have arrived.
    pub fn from_parts(core: &[u8], shards: &[&[u8]]) -> Result<Self, postcard::Error> {
        let (settings, rest) = postcard::take_from_bytes(core)?;
        let mut knowledge = Knowledge::from_bytes(rest)?;
        shards.iter().try_for_each(|bytes| knowledge.add_shards(bytes))?;
        Ok(Self { settings, knowledge })
    }

    pub(crate) fn edit_link(&self, entry: &Entry) -> Option<String> {
        let path = Some(&entry.article.get().path).filter(|path| !path.is_empty())?;
        let segments: Vec<String> =
            path.split('/').map(|name| form_urlencoded::byte_serialize(name.as_bytes()).collect()).collect();
        self.link(&format!("edit/{}/{}", self.settings.branch, segments.join("/").replace('+', "%20")), &[])
    }

    /// Names the entry and nothing from the log, since opening the link sends it to GitHub.
    pub(crate) fn wrong_answer_link(&self, entry: Option<&str>) -> Option<String> {
        let entry = entry.unwrap_or("unknown");
        self.link(
            "issues/new",
            &[("template", "wrong-answer.yml"), ("title", &format!("Wrong answer: {entry}")), ("entry", entry)],
        )
    }

    /// GitHub's new-file page, and whether the draft fits in its address.
    pub(crate) fn new_file_link(&self, draft: &Draft) -> Option<(String, bool)> {
        let page = format!("new/{}", self.settings.branch);
        let name = format!("{}{}/{}.md", self.settings.entries_folder, draft.area, draft.id);
        let whole = self.link(&page, &[("filename", &name), ("value", &draft.to_markdown())])?;
        if whole.len() <= MAX_URL_BYTES {
            Some((whole, true))
        } else {
            Some((self.link(&page, &[("filename", &name)])?, false))
        }
    }

    fn link(&self, path: &str, fields: &[(&str, &str)]) -> Option<String> {
        Some(with_query(format!("{}/{path}", self.settings.repository.as_ref()?), '?', fields))
    }
}

/// Appends the fields that are not empty.
pub(crate) fn with_query(mut url: String, separator: char, fields: &[(&str, &str)]) -> String {
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields.iter().filter(|(_, value)| !value.is_empty()))
        .finish();
    if !query.is_empty() {
        url.push(separator);
        url.push_str(&query);
    }
    url
}
