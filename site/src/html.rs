//! Whole HTML documents: the app's own views, and the `<head>` that Yew leaves to us.

use std::rc::Rc;

use buildlore_app::{App, AppProps, Early, Root, Route};
use buildlore_engine::{Captures, Entry, plain_text};
use html_escape::encode_double_quoted_attribute as escape;

use crate::Site;
use crate::bundle::{Bundle, ICON, STYLE, data_url, policy_hash};

const DESCRIPTION: &str = "Paste a failed build's log and get the real cause and its fix. It runs in your browser, so the log never leaves your machine.";
/// The worker starts from a blob, so that this policy binds it too.
const POLICY: &str = "default-src 'none'; worker-src 'self' blob:; base-uri 'none'; form-action 'none'";
/// Stands for the site's address in the page that the service worker answers with.
const ROOT_MARK: &str = "%ROOT%";

pub struct Pages<'a> {
    pub site: &'a Rc<Site>,
    pub bundle: &'a Bundle<'a>,
}

impl Pages<'_> {
    pub fn hosted(&self, root: &Root, route: &Route) -> String {
        self.document(route, &self.hosted_head(root, route), &self.body(root, route))
    }

    /// Offline, this one page stands in for all, and the app draws the one that was asked for.
    pub fn offline_shell(&self) -> String {
        self.document(&Route::Diagnose, &self.hosted_head(&Root(ROOT_MARK.to_owned()), &Route::NotFound), "")
    }

    pub fn single_file(&self, licenses: &str) -> String {
        let script = self.bundle.inline_script().replace("</script", "<\\/script");
        let head = format!(
            r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}; script-src {} 'wasm-unsafe-eval'; style-src {}; img-src data:; connect-src data:">
<link rel="icon" href="{}">
<style>{STYLE}</style>"#,
            policy_hash(&script),
            policy_hash(STYLE),
            data_url("image/svg+xml", ICON.as_bytes()),
        );
        let page = self.document(&Route::Diagnose, &head, &self.body(&Root("#/".to_owned()), &Route::Diagnose));
        let licenses = format!("<template id=\"licenses\">\n{}</template>", html_escape::encode_text(licenses));
        page.replace("</body>", &format!("<script>{script}</script>\n{licenses}</body>"))
    }

    fn hosted_head(&self, root: &Root, route: &Route) -> String {
        let asset = |path: &str| escape(&format!("{}{path}", root.0)).into_owned();
        let Bundle { style, icon, page, core, script_path, .. } = self.bundle;
        let base_url = self.site.settings.base_url.clone().filter(|_| *route != Route::NotFound);
        let canonical =
            base_url.map(|url| format!("\n<link rel=\"canonical\" href=\"{}\">", escape(&Root(url).href(route))));
        // Someone who came to read an entry should not wait behind the app.
        let preload = |path| format!("\n<link rel=\"preload\" as=\"fetch\" crossorigin href=\"{}\">", asset(path));
        let preloads =
            if *route == Route::Diagnose { preload(&page.path) + &preload(&core.path) } else { String::new() };
        format!(
            r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'; manifest-src 'self'">
<link rel="stylesheet" href="{}">
<link rel="icon" href="{}">
<link rel="manifest" href="{}manifest.webmanifest">{}{preloads}
<script defer src="{}"></script>"#,
            asset(&style.path),
            asset(&icon.path),
            escape(&root.0),
            canonical.unwrap_or_default(),
            asset(script_path),
        )
    }

    fn body(&self, root: &Root, route: &Route) -> String {
        let props = AppProps {
            site: self.site.clone(),
            root: root.clone(),
            route: route.clone(),
            host: None,
            early: Early::default(),
        };
        futures_executor::block_on(yew::LocalServerRenderer::<App>::with_props(props).hydratable(false).render())
    }

    fn document(&self, route: &Route, head: &str, body: &str) -> String {
        let entry = if let Route::Entry(id) = route { self.site.knowledge.entry(id) } else { None };
        let summary = entry.map(|entry| Captures::default().fill_text(&plain_text(&entry.article.get().summary)));
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{}</title>
<meta name="description" content="{}">
{head}
</head>
<body><div id="app">{body}</div></body>
</html>
"#,
            escape(&route.title(self.site)),
            escape(summary.as_deref().unwrap_or(DESCRIPTION)),
        )
    }
}

/// The page at a renamed entry's old address.
pub fn redirect(entry: &Entry) -> String {
    let (title, href) = (escape(&entry.neutral_title()).into_owned(), format!("../{}/", escape(&entry.id)));
    format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<link rel="canonical" href="{href}"><meta http-equiv="refresh" content="0; url={href}"></head>
<body><main><h1><a href="{href}">{title}</a></h1></main></body></html>
"#
    )
}

/// `/docs/` of `https://example.org/docs/`.
pub fn url_path(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or("/", |(at, _)| &url[at..])
}
