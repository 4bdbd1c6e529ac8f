//! The scripts, wasm and data that every page shares, in a folder named after their content.

use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{LzipOptions, LzipWriter};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::Files;

pub const STYLE: &str = include_str!("../assets/style.css");
pub const ICON: &str = include_str!("../assets/icon.svg");
const LOADER: &str = include_str!("../assets/loader.js");
const WORKER_BOOT: &str = include_str!("../assets/worker-boot.js");
const SERVICE_WORKER: &str = include_str!("../assets/service-worker.js");

pub const PAGE_WASM: &str = "page.wasm";
pub const WORKER_WASM: &str = "worker.wasm";
/// Compressed here with lzip, which makes it a fifth smaller than the gzip that hosts offer.
pub const DATA: &str = "knowledge.bin";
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

pub struct Bundle<'a> {
    app: &'a WebApp,
    site_bytes: Vec<u8>,
    compressed: OnceLock<Vec<u8>>,
    version: String,
}

impl<'a> Bundle<'a> {
    pub fn new(site_bytes: Vec<u8>, app: &'a WebApp) -> Self {
        let texts = [&app.page_glue, &app.worker_glue, LOADER, WORKER_BOOT, STYLE, ICON].map(str::as_bytes);
        let parts = texts.into_iter().chain([&app.page_wasm[..], &app.worker_wasm, &site_bytes]);
        let version = format!("{:x}", parts.fold(Sha256::new(), Digest::chain_update).finalize())[..12].to_owned();
        Self { app, site_bytes, compressed: OnceLock::new(), version }
    }

    /// Slow the first time, and not needed for the pages, so it can be started beside them.
    pub fn data(&self) -> &[u8] {
        self.compressed.get_or_init(|| {
            let mut writer = LzipWriter::new(Vec::new(), LzipOptions::with_preset(5));
            writer.write_all(&self.site_bytes).and_then(|()| writer.finish()).expect("writing to memory cannot fail")
        })
    }

    pub fn path(&self, name: &str) -> String {
        format!("assets/{}/{name}", self.version)
    }

    pub fn hosted_files(&self) -> Files {
        let files = [
            ("app.js", self.script(|name, _| name.to_owned()).into_bytes()),
            ("style.css", STYLE.into()),
            ("icon.svg", ICON.into()),
            (PAGE_WASM, self.app.page_wasm.clone()),
            (WORKER_WASM, self.app.worker_wasm.clone()),
            (DATA, self.data().to_vec()),
        ];
        files.into_iter().map(|(name, bytes)| (self.path(name), bytes)).collect()
    }

    pub fn inline_script(&self) -> String {
        self.script(|name, bytes| data_url(if name == DATA { "application/lzip" } else { "application/wasm" }, bytes))
    }

    pub fn service_worker(&self, shell: &str) -> String {
        let files: Vec<String> = self.hosted_files().into_keys().chain(["manifest.webmanifest".to_owned()]).collect();
        format!(
            "const RELEASE = {};\n{SERVICE_WORKER}",
            json!({"version": self.version, "files": files, "shell": shell})
        )
    }

    fn script(&self, address: impl Fn(&str, &[u8]) -> String) -> String {
        let assets = json!({
            "page": address(PAGE_WASM, &self.app.page_wasm),
            "worker": address(WORKER_WASM, &self.app.worker_wasm),
            "data": address(DATA, self.data()),
            "workerScript": format!("{}\n{WORKER_BOOT}", self.app.worker_glue),
        });
        format!("const ASSETS = {assets};\n{}\n{LOADER}", self.app.page_glue)
    }
}

pub fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// How a content security policy names an inline script or style.
pub fn policy_hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
