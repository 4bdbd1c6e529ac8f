//! Lays out the static site. [`build`] returns it as a map of path to bytes, which [`write`] puts on disk and
//! [`Server`] serves.

mod bundle;
mod data;
mod html;
mod output;
mod scratch;
mod server;

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::Result;
use buildlore_app::{Query, Root, Route};

pub use buildlore_app::{Settings, Site};
pub use bundle::WebApp;
pub use output::write;
pub use server::Server;

use bundle::{Bundle, LICENSES};
use html::Pages;

pub type Files = BTreeMap<String, Vec<u8>>;

pub fn build(site: Site, app: &WebApp) -> Result<Files> {
    let site = Rc::new(site);
    let bundle = Bundle::new(&site, app)?;
    let pages = Pages { site: &site, bundle: &bundle };
    let mut files = Files::new();

    let entries = site.knowledge.entries();
    let mut routes = vec![Route::Diagnose, Route::Browse(Query::default())];
    routes.extend(entries.iter().map(|entry| Route::Entry(entry.id.clone())));
    let path = |route: &Route| Root(String::new()).href(route);
    let mut add = |name: &str, text: String| files.insert(name.to_owned(), text.into_bytes());
    std::thread::scope(|scope| {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        (0..threads).for_each(|_| drop(scope.spawn(|| bundle.compress())));
        for route in &routes {
            let depth = path(route).matches('/').count();
            let root = Root(if depth == 0 { "./".to_owned() } else { "../".repeat(depth) });
            add(&format!("{}index.html", path(route)), pages.hosted(&root, route));
        }
    });
    for (entry, alias) in entries.iter().flat_map(|entry| entry.aliases.iter().map(move |alias| (entry, alias))) {
        add(&format!("e/{alias}/index.html"), html::redirect(entry));
    }
    // A 404 page is served at any depth, so its links cannot be relative.
    let absolute_root = Root(site.settings.base_url.as_deref().map_or("/", html::url_path).to_owned());
    add("404.html", pages.hosted(&absolute_root, &Route::NotFound));
    add("buildlore.html", pages.single_file(&app.licenses));
    // Outside the bundle, so that no visitor downloads it unasked.
    add(LICENSES, app.licenses.clone());
    add("entries.json", data::entries_json(&site.knowledge));
    add("manifest.webmanifest", data::manifest(&site.settings, &bundle.icon.path));
    add("sitemap.xml", data::sitemap(&site.settings, routes.iter().map(path)));
    add("sw.js", bundle.service_worker(&pages.offline_shell()));
    add(".nojekyll", String::new());
    files.extend(bundle.hosted_files());
    Ok(files)
}
