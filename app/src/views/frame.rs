use yew::prelude::*;

use super::{Page, counted, external};
use crate::browser::{value_of, window};
use crate::{Query, Route};

pub fn header(page: &Page, route: &Route, on_search: &Callback<Query>) -> Html {
    let query = if let Route::Browse(query) = route { query.clone() } else { Query::default() };
    let words = query.words.clone();
    let oninput = on_search.reform(move |event: InputEvent| Query { words: value_of(&event), ..query.clone() });
    let tab = |target: Route, label: &str, is_current: bool| {
        html! { <a href={page.root.href(&target)} aria-current={is_current.then_some("page")}>{ label }</a> }
    };
    html! {
        <header>
            <a class="brand" href={page.root.href(&Route::Diagnose)}>{ &page.site.settings.title }</a>
            <nav aria-label="Site">
                { tab(Route::Diagnose, "Diagnose", *route == Route::Diagnose) }
                { tab(Route::Browse(Query::default()), "Browse", matches!(route, Route::Browse(_))) }
            </nav>
            <div role="search">
                <input id="search" type="search" value={words} {oninput} autocomplete="off" spellcheck="false"
                    aria-label="Search the entries" placeholder="Search: a message, a flag, a description" />
            </div>
        </header>
    }
}

pub fn footer(page: &Page) -> Html {
    let file = |name: &str| format!("{}{name}", page.root.0);
    html! {
        <footer>
            <span>{ counted(page.site.knowledge.entries().len() as u64, "entry", "entries") }</span>
            if !page.root.is_single_file() {
                <a href={file("buildlore.html")} download="buildlore.html">{ "Download for offline use" }</a>
                { external(file("entries.json"), "JSON") }
                { external(file("licenses.txt"), "Licences") }
            }
            if let Some(repository) = &page.site.settings.repository {
                { external(repository.clone(), "Source and contributing") }
            }
        </footer>
    }
}

/// Reloading would lose the log, so with one loaded the new version opens beside it.
pub fn update_notice(page: &Page, has_work: bool) -> Html {
    html! {
        <p class="notice">
            { "A newer version of this site is ready. " }
            if has_work {
                { external(page.root.href(&Route::Diagnose), "Open it in a new tab") }{ "; your log stays in this one." }
            } else {
                <button onclick={|_| drop(window().location().reload())}>{ "Reload" }</button>
            }
        </p>
    }
}
