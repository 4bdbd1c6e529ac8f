use std::collections::BTreeSet;

use buildlore_engine::Entry;
use buildlore_engine::search::{Excerpt, Results, highlight, search};
use yew::prelude::*;

use super::{Page, counted, keyed};
use crate::browser::value_of;
use crate::{Query, Route};

const MAX_RESULTS: usize = 20;

pub fn browse(page: &Page, query: &Query, on_search: &Callback<Query>) -> Html {
    let knowledge = &page.site.knowledge;
    let results = (!query.words.trim().is_empty()).then(|| search(knowledge, &query.words));
    let mut entries: Vec<&Entry> =
        results.as_ref().map_or_else(|| knowledge.entries().iter().collect(), |results| results.entries.clone());
    entries.retain(|entry| query.area.is_empty() || entry.area == query.area);
    entries.retain(|entry| query.tag.is_empty() || entry.article.get().tags.contains(&query.tag));
    let is_cut = results.is_some() && entries.len() > MAX_RESULTS;
    html! {
        <div class="browse">
            <h1>{ if results.is_some() { "Search results" } else { "Build failures and their fixes" } }</h1>
            <div class="filters">
                <Filters page={page.clone()} area={query.area.clone()} tag={query.tag.clone()} {on_search} />
                <span class="quiet" role="status">
                    if is_cut { { format!("The best {MAX_RESULTS} of ") } }
                    { counted(entries.len() as u64, "entry", "entries") }
                </span>
            </div>
            if entries.is_empty() {
                <p>{ "Nothing fits. Try fewer words or filters, or " }<a href={page.root.href(&Route::Diagnose)}>{ "paste the whole log" }</a>{ "." }</p>
            } else if let Some(results) = &results {
                { result_list(page, results, &entries[..entries.len().min(MAX_RESULTS)], true) }
            } else {
                { by_area(page, entries) }
            }
        </div>
    }
}

/// `are_answers` is false for suggestions, which must not be mistaken for findings.
pub fn result_list(page: &Page, results: &Results, entries: &[&Entry], are_answers: bool) -> Html {
    let piece = |(text, matched): (String, bool)| {
        if matched {
            html! { <mark>{ text }</mark> }
        } else {
            text.into()
        }
    };
    let marked = |pieces: Excerpt| pieces.into_iter().map(piece).collect::<Html>();
    let item = |entry: &&Entry| {
        html! {
            <li data-entry={are_answers.then(|| entry.id.clone())}>
                <a href={page.entry_href(&entry.id)}>{ marked(highlight(results, &entry.neutral_title())) }</a>
                <span class="chip">{ &entry.area }</span>
                <p>{ marked(results.excerpt(entry)) }</p>
            </li>
        }
    };
    html! { <ol class="results">{ keyed(entries.iter().map(item)) }</ol> }
}

pub fn not_found(page: &Page, id: &str) -> Html {
    let results = search(&page.site.knowledge, id);
    html! {
        <div class="browse">
            <h1>{ "There is no such page" }</h1>
            <p>
                <a href={page.root.href(&Route::Diagnose)}>{ "Paste your log" }</a>{ ", search above, or " }
                <a href={page.root.href(&Route::Browse(Query::default()))}>{ "browse every entry" }</a>{ "." }
            </p>
            if !results.entries.is_empty() {
                <h2 class="section">{ "You may have meant" }</h2>
                { result_list(page, &results, &results.entries[..results.entries.len().min(5)], false) }
            }
        </div>
    }
}

fn by_area(page: &Page, mut entries: Vec<&Entry>) -> Html {
    buildlore_engine::order::sort_by_key(&mut entries, |&entry| &entry.area);
    let item = |entry: &&Entry| html! { <li><a href={page.entry_href(&entry.id)}>{ entry.neutral_title() }</a></li> };
    keyed(entries.chunk_by(|a, b| a.area == b.area).map(|area| {
        html! { <section><h2 class="section">{ &area[0].area }</h2><ul class="index">{ keyed(area.iter().map(item)) }</ul></section> }
    }))
}

#[derive(Properties)]
struct FiltersProps {
    page: Page,
    area: String,
    tag: String,
    on_search: Callback<Query>,
}

/// The callback is new on every render and always does the same, so it does not count.
impl PartialEq for FiltersProps {
    fn eq(&self, other: &Self) -> bool {
        (&self.area, &self.tag) == (&other.area, &other.tag)
    }
}

/// A component of its own, so that its hundreds of options are not rebuilt on each keystroke.
#[component]
fn Filters(FiltersProps { page, area, tag, on_search }: &FiltersProps) -> Html {
    let entries = page.site.knowledge.entries();
    let in_area = entries.iter().filter(|entry| area.is_empty() || entry.area == *area);
    let tags = in_area.filter(|_| page.link.is_some()).flat_map(|entry| &entry.article.get().tags).collect();
    let select = |label: &str, names: BTreeSet<&String>, chosen: &str, choose: fn(Query, String) -> Query| {
        let (area, tag) = (area.clone(), tag.clone());
        let onchange = on_search.reform(move |event: Event| {
            let words = crate::browser::element::<web_sys::HtmlInputElement>("search")
                .map(|input| input.value())
                .unwrap_or_default();
            choose(Query { words, area: area.clone(), tag: tag.clone() }, value_of(&event))
        });
        let option = |name: &String| html! { <option value={name.clone()} selected={name == chosen}>{ name }</option> };
        html! {
            <label class="needs-script">
                { label }
                <select {onchange}><option value="" selected={chosen.is_empty()}>{ "all" }</option>{ keyed(names.into_iter().map(option)) }</select>
            </label>
        }
    };
    html! {
        <>
            { select("Area", entries.iter().map(|entry| &entry.area).collect(), area, |query, area| Query { area, tag: String::new(), ..query }) }
            { select("Tag", tags, tag, |query, tag| Query { tag, ..query }) }
        </>
    }
}
