use buildlore_engine::search::search;
use buildlore_engine::{Article, Basis, Entry, Role, Situation};
use yew::prelude::*;

use super::{Page, external, keyed, prose};
use crate::{Query, Route};

const MAX_RELATED: usize = 5;

pub fn entry(page: &Page, entry: &Entry) -> Html {
    let (knowledge, article) = (&page.site.knowledge, entry.article.get());
    let advice = knowledge.advice(entry, Situation::default());
    let filter = |label: &str, query: Query| html! { <a class="chip" href={page.root.href(&Route::Browse(query))}>{ label }</a> };
    let tags = article
        .tags
        .iter()
        .filter(|&tag| *tag != entry.area)
        .map(|tag| filter(tag, Query { tag: tag.clone(), ..Query::default() }));
    let examples = article.examples.iter().filter(|example| example.matches);
    let related = related(page, entry);
    html! {
        <article class="entry" key={entry.id.as_str()}>
            <h1>{ entry.neutral_title() }</h1>
            <p class="chips">
                { filter(&entry.area, Query { area: entry.area.clone(), ..Query::default() }) }
                { keyed(tags) }
                if entry.role == Role::Symptom { <span class="role">{ "A consequence: the cause is further up" }</span> }
                if entry.role == Role::Harmless { <span class="role">{ "Safe to ignore" }</span> }
            </p>
            { prose(&advice, 2) }
            <h2 class="section">{ "What it looks like" }</h2>
            { keyed(examples.map(|example| html! { <pre class="log">{ example.log.trim_end() }</pre> })) }
            <h2 class="section">{ "How we know" }</h2>
            <p>{ basis(article) }</p>
            if !article.sources.is_empty() { <ul class="sources">{ keyed(article.sources.iter().map(|text| source(text))) }</ul> }
            if !related.is_empty() {
                <h2 class="section">{ "Related" }</h2>
                <ul>{ keyed(related.iter().map(|other| html! { <li><a href={page.entry_href(&other.id)}>{ other.neutral_title() }</a></li> })) }</ul>
            }
            <p class="actions">
                <a href={page.root.href(&Route::Diagnose)}>{ "Check your own log" }</a>
                { page.site.edit_link(entry).map(|href| external(href, "Edit")) }
            </p>
        </article>
    }
}

pub fn basis(article: &Article) -> Html {
    let is_proven = matches!(article.basis, Basis::Reproduced(_));
    html! { <span class={classes!("basis", is_proven.then_some("proven"))}>{ article.basis.describe() }</span> }
}

fn source(text: &str) -> Html {
    html! { <li>{ text.strip_prefix("https://").map_or_else(|| text.into(), |address| external(text.to_owned(), address)) }</li> }
}

/// The entries that name this one or that it names, and then those with a similar title.
fn related<'a>(page: &'a Page, entry: &Entry) -> Vec<&'a Entry> {
    let knowledge = &page.site.knowledge;
    let names = |from: &Entry, to: &Entry| from.replaces.contains(&to.id) || from.explains.contains(&to.id);
    let named = entry.replaces.iter().chain(&entry.explains).filter_map(|id| knowledge.entry(id));
    let similar = search(knowledge, &format!("{} {}", entry.title, entry.article.get().tags.join(" "))).entries;
    let naming = similar.iter().copied().take(10 * MAX_RELATED).filter(|other| names(other, entry));
    let mut related: Vec<&Entry> = Vec::new();
    for other in named.chain(naming).chain(similar.iter().copied().take(2 * MAX_RELATED)) {
        if related.len() < MAX_RELATED && other.id != entry.id && !related.iter().any(|known| known.id == other.id) {
            related.push(other);
        }
    }
    related
}
