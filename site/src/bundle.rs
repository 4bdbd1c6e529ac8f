//! The scripts, wasm and data that every page shares. Each lies in a folder named after its content, so a visitor
//! fetches again only what an edit has changed.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{LzipOptions, LzipWriter};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{Files, Site};

pub const STYLE: &str = include_str!("../assets/style.css");
pub const ICON: &str = include_str!("../assets/icon.svg");
const LOADER: &str = include_str!("../assets/loader.js");
const WORKER_BOOT: &str = include_str!("../assets/worker-boot.js");
const SERVICE_WORKER: &str = include_str!("../assets/service-worker.js");

pub const LICENSES: &str = "licenses.txt";

/// What Trunk compiles, and the licences of the code in it.
pub struct WebApp {
    page_glue: String,
    page_wasm: Vec<u8>,
    worker_glue: String,
    worker_wasm: Vec<u8>,
    pub(crate) licenses: String,
}

impl WebApp {
    pub fn load(read: impl Fn(&str) -> Result<Vec<u8>>) -> Result<Self> {
        Ok(Self {
            page_glue: String::from_utf8(read("page.js")?)?,
            page_wasm: read("page_bg.wasm")?,
            worker_glue: String::from_utf8(read("worker.js")?)?,
            worker_wasm: read("worker_bg.wasm")?,
            licenses: String::from_utf8(read(LICENSES)?)?,
        })
    }

    pub fn from_folder(folder: &Path) -> Result<Self> {
        Self::load(|name| {
            std::fs::read(folder.join(name))
                .with_context(|| format!("{} holds no compiled web app: {name}", folder.display()))
        })
    }
}

/// One file of the bundle.
pub struct Asset<'a> {
    pub path: String,
    content: Cow<'a, [u8]>,
    compressed: OnceLock<Vec<u8>>,
}

impl<'a> Asset<'a> {
    fn new(name: &str, content: impl Into<Cow<'a, [u8]>>) -> Self {
        let content = content.into();
        Self { path: hashed_path(name, &content), content, compressed: OnceLock::new() }
    }

    /// Data is compressed here with lzip, which makes it a fifth smaller than the gzip that hosts offer.
    fn bytes(&self) -> &[u8] {
        let compress = || {
            let mut writer = LzipWriter::new(Vec::new(), LzipOptions::with_preset(5));
            writer.write_all(&self.content).and_then(|()| writer.finish()).expect("writing to memory cannot fail")
        };
        if self.path.ends_with(".bin") { self.compressed.get_or_init(compress) } else { &self.content }
    }
}

pub struct Bundle<'a> {
    app: &'a WebApp,
    pub style: Asset<'a>,
    pub icon: Asset<'a>,
    pub page: Asset<'a>,
    worker: Asset<'a>,
    /// All the data that a verdict needs.
    pub core: Asset<'a>,
    articles: Vec<Asset<'a>>,
    indexes: Vec<Asset<'a>>,
    pub script_path: String,
    next_to_compress: AtomicUsize,
}

impl<'a> Bundle<'a> {
    pub fn new(site: &Site, app: &'a WebApp) -> Result<Self> {
        let shards = |name, shards: Vec<Vec<u8>>| shards.into_iter().map(|shard| Asset::new(name, shard)).collect();
        let mut bundle = Self {
            app,
            style: Asset::new("style.css", STYLE.as_bytes()),
            icon: Asset::new("icon.svg", ICON.as_bytes()),
            page: Asset::new("page.wasm", &app.page_wasm),
            worker: Asset::new("worker.wasm", &app.worker_wasm),
            core: Asset::new("rules.bin", site.to_core()?),
            articles: shards("articles.bin", site.knowledge.to_article_shards()),
            indexes: shards("index.bin", site.knowledge.to_index_shards()),
            script_path: String::new(),
            next_to_compress: AtomicUsize::new(0),
        };
        // The script's address is the site's version, so it stands for the style and the icon too.
        let version = [&bundle.hosted_script(), STYLE, ICON].concat();
        bundle.script_path = hashed_path("app.js", version.as_bytes());
        Ok(bundle)
    }

    /// Slow, and not needed for the pages, so threads can share it beside them.
    pub fn compress(&self) {
        while let Some(asset) = self.assets().nth(self.next_to_compress.fetch_add(1, Ordering::Relaxed)) {
            asset.bytes();
        }
    }

    pub fn hosted_files(&self) -> Files {
        let assets = self.assets().map(|asset| (asset.path.clone(), asset.bytes().to_vec()));
        assets.chain([(self.script_path.clone(), self.hosted_script().into_bytes())]).collect()
    }

    pub fn inline_script(&self) -> String {
        let media_type = |asset: &Asset| if asset.path.ends_with(".wasm") { "wasm" } else { "lzip" };
        self.script(|asset| data_url(&format!("application/{}", media_type(asset)), asset.bytes()))
    }

    pub fn service_worker(&self, shell: &str) -> String {
        let paths = self.assets().map(|asset| asset.path.as_str());
        let files: Vec<&str> = paths.chain([&self.script_path, "manifest.webmanifest"]).collect();
        let release = json!({"version": self.script_path, "files": files, "shell": shell});
        format!("const RELEASE = {release};\n{SERVICE_WORKER}")
    }

    fn assets(&self) -> impl Iterator<Item = &Asset<'a>> {
        let first = [&self.style, &self.icon, &self.page, &self.worker, &self.core];
        first.into_iter().chain(&self.indexes).chain(&self.articles)
    }

    fn hosted_script(&self) -> String {
        self.script(|asset| format!("../../{}", asset.path))
    }

    fn script(&self, address: impl Fn(&Asset) -> String) -> String {
        let assets = json!({
            "page": address(&self.page),
            "worker": address(&self.worker),
            "core": address(&self.core),
            "articles": self.articles.iter().map(&address).collect::<Vec<_>>(),
            "indexes": self.indexes.iter().map(&address).collect::<Vec<_>>(),
            "workerScript": format!("{}\n{WORKER_BOOT}", self.app.worker_glue),
        });
        format!("const ASSETS = {assets};\n{}\n{LOADER}", self.app.page_glue)
    }
}

fn hashed_path(name: &str, content: &[u8]) -> String {
    format!("assets/{:.12x}/{name}", Sha256::digest(content))
}

pub fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// How a content security policy names an inline script or style.
pub fn policy_hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
