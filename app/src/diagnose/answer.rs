//! The diagnosis: what broke and its fix first, and everything lesser folded beneath.

use std::rc::Rc;

use buildlore_engine::search::nearest;
use buildlore_engine::{Evidence, Finding, Node, Role, Sections, System, Verdict};
use yew::prelude::*;

use super::report::Report;
use crate::browser::value_of;
use crate::protocol::Scanned;
use crate::site::with_query;
use crate::state::Action;
use crate::views::{Page, basis, counted, external, keyed, prose, result_list, text_with_code};

const WEB_SEARCH: &str = "https://duckduckgo.com/";

struct Answer<'a> {
    page: &'a Page,
    shown: &'a Scanned,
    on_jump: &'a Callback<u64>,
    dispatch: &'a Callback<Action>,
}

pub fn answer(
    page: &Page,
    shown: &Rc<Scanned>,
    on_jump: &Callback<u64>,
    on_draft: &Callback<(u64, u64)>,
    dispatch: &Callback<Action>,
) -> Html {
    // An index may yet explain an unknown failure.
    let is_final = page.is_complete || shown.diagnosis.verdict != Verdict::Unknown;
    let (view, diagnosis) = (Answer { page, shown, on_jump, dispatch }, &shown.diagnosis);
    let (Sections { lesser, .. }, causes) = (diagnosis.sections(1), diagnosis.with_role(Role::Cause).count());
    let facts = diagnosis.environment.iter().map(|fact| html! { <li>{ &fact.name }{ " " }<b>{ &fact.value }</b></li> });
    html! {
        <section class="answer" data-verdict={is_final.then_some(diagnosis.verdict.name())} aria-label="Diagnosis">
            <p class={classes!("verdict", diagnosis.verdict.name())}>
                { if is_final { diagnosis.headline() } else { "A failure, which is still being looked up" } }
                if causes > 1 { { format!(" · 1 of {causes} causes") } }
            </p>
            if let Some(hint) = &diagnosis.hint { <p>{ text_with_code(hint) }</p> }
            else if diagnosis.verdict == Verdict::Clean {
                <p>{ text_with_code("That does not mean that the build succeeded. If it failed, capture all of its output with `2>&1 | tee build.log`.") }</p>
            }
            if let Some(lead) = diagnosis.lead() {
                <article class="finding lead" data-entry={lead.entry.clone()}>
                    <h2>{ &lead.title }</h2>
                    { view.details(lead) }
                </article>
                if is_final && diagnosis.verdict == Verdict::Unknown && lead.role == Role::Cause { { view.next_steps(lead, on_draft) } }
            }
            if !diagnosis.changes.is_empty() {
                <h2 class="section">{ "Changed since the good log" }</h2>
                <ul class="changes">{ keyed(diagnosis.changes.iter().map(|change| html! { <li>{ change.describe() }</li> })) }</ul>
            }
            { keyed(lesser.iter().map(|(heading, findings)| view.group(heading, findings))) }
            if diagnosis.omitted > 0 { <p class="quiet">{ counted(diagnosis.omitted, "lesser finding is", "lesser findings are") }{ " not listed." }</p> }
            if !diagnosis.environment.is_empty() {
                <h2 class="section">{ "Environment" }</h2>
                <ul class="facts">{ keyed(facts) }</ul>
            }
            <Report page={page.clone()} shown={shown.clone()} />
        </section>
    }
}

impl Answer<'_> {
    /// The summary, the evidence, the fix, and how we know.
    fn details(&self, finding: &Finding) -> Html {
        let site = &self.page.site;
        let entry = finding.entry.as_ref().and_then(|id| site.knowledge.entry(id));
        let index = self.shown.diagnosis.findings.iter().position(|other| std::ptr::eq(other, finding)).unwrap_or(0);
        let advice = &self.shown.advice[index];
        let (summary, sections) =
            advice.split_at(advice.iter().position(|node| matches!(node, Node::Heading(_))).unwrap_or(0));
        let reasons = finding.reasons.iter().map(|why| html! { <li>{ why.describe() }</li> });
        html! {
            <>
                { prose(summary, 3) }
                <div class="evidence">
                    { keyed(finding.evidence.iter().take(2).map(|evidence| self.evidence(evidence))) }
                    if let Some(origin) = &finding.origin { <p class="quiet">{ "In the dependency " }{ origin.describe() }</p> }
                    if finding.count > 1 { <p class="quiet">{ "Seen " }{ counted(finding.count, "time", "times") }</p> }
                </div>
                { prose(sections, 3) }
                if !self.page.is_complete { <p class="quiet" role="status">{ "Loading the advice…" }</p> }
                else if index == 0 && entry.is_some_and(|entry| entry.article.get().depends_on_system()) { { self.system_choice() } }
                <div class="actions">
                    if let Some(entry) = entry.filter(|_| self.page.is_complete) {
                        { basis(entry.article.get()) }
                        <a href={self.page.entry_href(&entry.id)}>{ "Open the entry" }</a>
                    }
                    { site.wrong_answer_link(finding.entry.as_deref()).map(|href| external(href, "This was wrong")) }
                    <details class="why"><summary>{ "Why this rank" }</summary><ul>{ keyed(reasons) }</ul></details>
                </div>
            </>
        }
    }

    fn system_choice(&self) -> Html {
        let shown = self.shown.diagnosis.system;
        let option = |system: System| html! { <option value={system.key()} selected={shown == Some(system)}>{ system.label() }</option> };
        let onchange = self.dispatch.filter_reform(|event: Event| {
            System::ALL.into_iter().find(|system| system.key() == value_of(&event)).map(Action::Advise)
        });
        html! {
            <label class="system quiet">
                { "Commands for " }
                <select onchange={move |event| _ = onchange.emit(event)}>
                    <option hidden=true selected={shown.is_none()}>{ "any system" }</option>
                    { keyed(System::ALL.map(option)) }
                </select>
            </label>
        }
    }

    fn evidence(&self, evidence: &Evidence) -> Html {
        let ([before, matched, after], line) = (evidence.parts(), evidence.line);
        html! {
            <div class="quote">
                <button class="link" aria-label={format!("Show line {line} in the log")} onclick={self.on_jump.reform(move |_| line)}>{ line }</button>
                <code>{ before }<mark>{ matched }</mark>{ after }</code>
            </div>
        }
    }

    fn folded(&self, finding: &Finding, open: bool) -> Html {
        let Evidence { line, text, .. } = &finding.evidence[0];
        html! {
            <details class="finding" data-entry={finding.entry.clone()} {open}>
                <summary>
                    if finding.entry.is_some() { { &finding.title } } else { <code>{ text }</code> }
                    <span class="quiet">{ format!(" line {line}") }</span>
                </summary>
                { self.details(finding) }
            </details>
        }
    }

    fn group(&self, heading: &str, findings: &[Finding]) -> Html {
        html! {
            if findings[0].role == Role::Cause {
                <h2 class="section">{ heading }</h2>
                { keyed(findings.iter().enumerate().map(|(index, cause)| self.folded(cause, index == 0 && cause.entry.is_some()))) }
            } else {
                <details class="group" open={findings[0].role == Role::Harmless}>
                    <summary><h2 class="section">{ format!("{heading} ({})", findings.len()) }</h2></summary>
                    { keyed(findings.iter().map(|finding| self.folded(finding, false))) }
                </details>
            }
        }
    }

    fn next_steps(&self, lead: &Finding, on_draft: &Callback<(u64, u64)>) -> Html {
        let words = &self.shown.search_words;
        let results = nearest(&self.page.site.knowledge, &self.shown.diagnosis);
        let lines = lead.evidence[0].lines();
        html! {
            <>
                <p class="actions">
                    { external(with_query(WEB_SEARCH.to_owned(), '?', &[("q", words)]), format!("Search the web for “{words}”")) }
                </p>
                if let Some(results) = &results {
                    <h2 class="section">{ "Not sure, but these entries have much the same words" }</h2>
                    { result_list(self.page, results, &results.entries, false) }
                }
                <p class="actions">
                    { "Found the fix?" }<button onclick={on_draft.reform(move |_| lines)}>{ "Draft an entry" }</button>
                </p>
            </>
        }
    }
}
