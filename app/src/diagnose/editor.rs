//! The form for a new entry, tested against the log by the real matcher as it is typed.

use std::rc::Rc;

use buildlore_engine::draft::Draft;
use yew::prelude::*;

use crate::browser::{download, focus, value_of, window};
use crate::protocol::{Reply, Request, Scanned};
use crate::views::{Copyable, Page, keyed, text_with_code};

struct Field {
    name: &'static str,
    label: &'static str,
    rows: u8,
    text: fn(&mut Draft) -> &mut String,
}

const FIELDS: [Field; 8] = [
    Field { name: "title", label: "Title: what broke, in plain words", rows: 1, text: |draft| &mut draft.title },
    Field {
        name: "summary",
        label: "Summary: one or two sentences that a tired reader can act on",
        rows: 2,
        text: |draft| &mut draft.summary,
    },
    Field {
        name: "fix",
        label: "Fix, in Markdown: the likeliest first, with its command",
        rows: 4,
        text: |draft| &mut draft.fix,
    },
    Field {
        name: "source",
        label: "Source: the https address of a report or doc that you opened",
        rows: 1,
        text: |draft| &mut draft.source,
    },
    Field {
        name: "pattern",
        label: "Pattern: a regex for the stable core of the message",
        rows: 1,
        text: |draft| &mut draft.pattern,
    },
    Field {
        name: "example",
        label: "Example: it will be public, so check the redaction",
        rows: 4,
        text: |draft| &mut draft.example,
    },
    Field { name: "id", label: "Id", rows: 1, text: |draft| &mut draft.id },
    Field { name: "area", label: "Area", rows: 1, text: |draft| &mut draft.area },
];

#[derive(PartialEq, Properties)]
pub struct EditorProps {
    pub page: Page,
    pub shown: Rc<Scanned>,
    pub draft: Draft,
    pub on_change: Callback<Option<Draft>>,
}

/// Choosing other lines changes the pattern and the example, and keeps what the author has written.
pub fn keeping_prose(earlier: Option<Draft>, new: Draft) -> Draft {
    let Draft { title, summary, fix, source, .. } = earlier.unwrap_or_default();
    Draft { title, summary, fix, source, ..new }
}

#[component]
pub fn Editor(EditorProps { page, shown, draft, on_change }: &EditorProps) -> Html {
    let outcome = use_state_eq(|| Ok::<String, String>("Testing…".to_owned()));
    // Only this copy is tested, shown as the file, or sent anywhere.
    let shared = draft.redacted();
    use_effect_with((), |()| focus("draft-title"));
    {
        let (link, outcome) = (page.link.clone(), outcome.setter());
        let tested = keeping_prose(None, shared.clone());
        use_effect_with((shown.clone(), tested), move |(shown, draft)| {
            let on_reply = move |reply| {
                if let Reply::Tried(result) = reply {
                    outcome.set(result);
                }
            };
            link.inspect(|link| link.ask(&Request::Try { log: shown.log, draft: draft.clone() }, &[], on_reply.into()));
        });
    }
    let field = |&Field { name, label, rows, text }: &Field| {
        let (id, value, draft) = (format!("draft-{name}"), text(&mut draft.clone()).clone(), draft.clone());
        let oninput = on_change.reform(move |event: InputEvent| {
            let mut draft = draft.clone();
            *text(&mut draft) = value_of(&event);
            Some(draft)
        });
        html! {
            <label class={name}>
                { label }
                if rows == 1 { <input {id} {value} {oninput} spellcheck="false" /> }
                else { <textarea {id} {value} {oninput} rows={rows.to_string()} spellcheck="false" /> }
            </label>
        }
    };
    let markdown = shared.to_markdown();
    let save = {
        let (name, markdown) = (format!("{}.md", shared.id), markdown.clone());
        move |_| _ = download(&name, &markdown)
    };
    let has_prose = !(draft.title.is_empty() && draft.summary.is_empty() && draft.fix.is_empty());
    let on_change = on_change.clone();
    let discard = move |_| {
        if !has_prose || window().confirm_with_message("Discard this draft?") == Ok(true) {
            on_change.emit(None);
        }
    };
    let (Ok(message) | Err(message)) = &*outcome;
    let new_file = page.site.new_file_link(&shared);
    html! {
        <section class="editor" aria-labelledby="editor-heading">
            <h2 id="editor-heading">{ "New entry" }</h2>
            { keyed(FIELDS.iter().map(field)) }
            <p class={classes!("notice", if outcome.is_ok() { "fine" } else { "problem" })} role="status">{ text_with_code(message) }</p>
            if shared != *draft {
                <p class="notice">{ "Some of what you wrote may be private, so the file masks it. Read the file below." }</p>
            }
            if let Some((_, false)) = new_file {
                <p class="notice">{ "This draft is too long for a link. Copy the file below, and paste it into GitHub's empty editor." }</p>
            }
            <div class="controls">
                if let Some((href, _)) = new_file.clone() {
                    <a class="button" {href} target="_blank" rel="noopener noreferrer">{ "Propose it on GitHub" }</a>
                }
                <button onclick={save}>{ "Download" }</button>
                <button onclick={discard}>{ "Discard" }</button>
            </div>
            <details open={shared != *draft || matches!(new_file, Some((_, false)))}><summary>{ "The file" }</summary><Copyable text={markdown} /></details>
        </section>
    }
}
