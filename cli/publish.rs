//! `buildlore build` and `serve`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use buildlore_site::{Files, Server, Settings, Site, WebApp};
use walkdir::WalkDir;

use crate::args;
use crate::config::{Config, refuse};
use crate::{interrupt, terminal};

/// Empty unless `make package` built this binary.
const EMBEDDED_APP: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/web_app.rs"));
const NO_APP: &str = "this buildlore was compiled without the web app, which needs wasm tooling. Either
  - use the binary from a release archive, which holds it (`make package` in a checkout writes one), or
  - run `make site` in a checkout of this version, then add `--app <checkout>/target/web-app`";
const WATCH_INTERVAL: Duration = Duration::from_millis(300);

pub fn build(config: &Config, args: &args::Site, out: &Path) -> Result<()> {
    let files = compile(config, args.base_url.as_deref(), &web_app(args.app.as_deref())?)?;
    interrupt::postponed(|is_interrupted| buildlore_site::write(&files, out, is_interrupted))??;
    Ok(writeln!(std::io::stdout(), "Wrote {} files to {}", files.len(), out.display())?)
}

/// Reloads the settings too on each rebuild, which is why it takes a function.
pub fn serve(config: impl Fn() -> Result<Config>, app: Option<&Path>, port: u16) -> Result<()> {
    let app = web_app(app)?;
    let mut watched = config()?;
    let mut seen = snapshot(&watched);
    // Here the site is at the root, whatever its public address.
    let at_root = |config: &Config| compile(config, Some(""), &app);
    let server = Server::bind(port, at_root(&watched)?)?;
    writeln!(std::io::stdout(), "Serving on http://{}/ (Ctrl-C stops it)", server.address())?;
    std::thread::scope(|scope| {
        scope.spawn(|| server.run());
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let now = snapshot(&watched);
            if std::mem::replace(&mut seen, now) != seen {
                let rebuilt = config().and_then(|config| {
                    watched = config;
                    server.replace(at_root(&watched)?);
                    Ok(writeln!(std::io::stdout(), "Rebuilt; reload the page")?)
                });
                rebuilt.unwrap_or_else(|error| {
                    terminal::complain(&format!("{error:#}\nThe last good site is still served."))
                });
            }
        }
    })
}

/// Polling sees editors that save by renaming, and folders on network or container mounts, all alike.
fn snapshot(config: &Config) -> Vec<(PathBuf, Option<(SystemTime, u64)>)> {
    let items = config
        .kb
        .iter()
        .chain(&config.file)
        .flat_map(|path| WalkDir::new(path).follow_links(true).sort_by_file_name())
        .flatten();
    let sources =
        items.filter(|item| item.path().extension().is_some_and(|extension| extension == "md" || extension == "toml"));
    sources
        .map(|item| {
            (item.path().to_owned(), item.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len()))))
        })
        .collect()
}

fn web_app(folder: Option<&Path>) -> Result<WebApp> {
    let embedded = |name: &str| {
        EMBEDDED_APP.iter().find(|(known, _)| *known == name).map(|(_, bytes)| bytes.to_vec()).context(NO_APP)
    };
    folder.map_or_else(|| WebApp::load(embedded), WebApp::from_folder)
}

fn compile(config: &Config, base_url: Option<&str>, app: &WebApp) -> Result<Files> {
    let mut library = config.library()?;
    let root = config.repository_root();
    library.locate_files(&root);
    let knowledge = library.compile();
    refuse(&buildlore_kb::check(&library, &knowledge))?;
    buildlore_site::build(Site { settings: settings(config, base_url, &root)?, knowledge }, app)
}

/// What the settings file leaves out comes from the workflow's environment, so a fork deploys unedited.
fn settings(config: &Config, base_url: Option<&str>, root: &Path) -> Result<Settings> {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let from_workflow = || {
        Some(format!(
            "{}/{}",
            variable("GITHUB_SERVER_URL").unwrap_or("https://github.com".to_owned()),
            variable("GITHUB_REPOSITORY")?
        ))
    };
    let address = |name: &str, url: Option<String>| match url.filter(|url| !url.is_empty()) {
        Some(url) if !url.starts_with("https://") && !url.starts_with("http://") => {
            bail!("{name} must be a web address that starts with https://, not `{url}`")
        }
        url => Ok(url.map(|url| url.trim_end_matches('/').to_owned())),
    };
    let site = &config.site;
    let entries = config.kb.last().map(|folder| buildlore_kb::entries_folder(folder));
    let entries =
        entries.and_then(|folder| buildlore_kb::path_within(root, &folder)).unwrap_or("kb/entries".to_owned());
    Ok(Settings {
        title: site.title.clone().unwrap_or("buildlore".to_owned()),
        repository: address("`repository`", site.repository.clone().or_else(from_workflow))?
            .map(|url| url.trim_end_matches(".git").to_owned()),
        branch: site.branch.clone().or_else(|| variable("BUILDLORE_BRANCH")).unwrap_or("main".to_owned()),
        entries_folder: if entries.is_empty() { entries } else { entries + "/" },
        base_url: address(
            "the base URL",
            base_url.map(str::to_owned).or(site.base_url.clone()).or_else(|| variable("BUILDLORE_BASE_URL")),
        )?
        .map(|url| url + "/"),
    })
}
