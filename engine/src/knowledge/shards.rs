//! A knowledge base in pieces, so that a page can give a verdict before it has all the advice, and an edit changes
//! few of the files that a visitor holds.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Article, Entry, Knowledge, Package, Packed, packed};
use crate::search::Index;

#[derive(Serialize, Deserialize)]
enum Shard<'a> {
    /// Those of one area, in the order of their ids.
    Articles(&'a str, Vec<Packed<Article>>),
    Packages(Packed<Vec<Package>>),
    Search(Packed<Index>),
    Generated(&'a str, &'a str),
}

impl Knowledge {
    /// The rules and titles, which [`Self::from_bytes`] loads.
    pub fn to_core(&self) -> Vec<u8> {
        let entries = self.entries.iter().map(|entry| Entry { article: Packed::default(), ..entry.clone() });
        packed::encode(&Self { entries: entries.collect(), signals: self.signals.clone(), ..Self::default() })
    }

    /// The articles, the table of packages and the search index.
    pub fn to_article_shards(&self) -> Vec<Vec<u8>> {
        let mut areas = BTreeMap::<&str, Vec<Packed<Article>>>::new();
        self.entries.iter().for_each(|entry| areas.entry(&entry.area).or_default().push(entry.article.clone()));
        let articles = areas.into_iter().map(|(area, articles)| Shard::Articles(area, articles));
        let others = [Shard::Packages(self.packages.clone()), Shard::Search(Packed::encoding(self.index()))];
        articles.chain(others).map(|shard| packed::encode(&shard)).collect()
    }

    pub fn to_index_shards(&self) -> Vec<Vec<u8>> {
        self.indexes.0.iter().map(|(name, lines)| packed::encode(&Shard::Generated(name, lines))).collect()
    }

    /// False for one that was loaded from its core alone.
    pub fn has_articles(&self) -> bool {
        self.entries.first().is_none_or(|entry| !entry.article.get().summary.is_empty())
    }

    /// Takes in shards that were written one after another.
    pub fn add_shards(&mut self, mut bytes: &[u8]) -> Result<(), postcard::Error> {
        while !bytes.is_empty() {
            let (shard, rest) = postcard::take_from_bytes(bytes)?;
            match shard {
                Shard::Articles(area, articles) => {
                    let entries = self.entries.iter_mut().filter(|entry| entry.area == area);
                    entries.zip(articles).for_each(|(entry, article)| entry.article = article);
                }
                Shard::Packages(packages) => self.packages = packages,
                Shard::Search(index) => self.index = Some(index),
                Shard::Generated(name, lines) => {
                    _ = self.indexes.0.insert(name.to_owned(), Cow::Owned(lines.to_owned()))
                }
            }
            bytes = rest;
        }
        Ok(())
    }
}
