//! Renders an entry's tree. All text goes in as text nodes.

use buildlore_engine::{Install, Node};
use yew::prelude::*;

use super::{external, keyed};
use crate::browser;

/// `level` is the HTML heading level of the sections.
pub fn prose(nodes: &[Node], level: u8) -> Html {
    keyed(nodes.iter().map(|node| {
        let inner = || prose(node.children(), level);
        match node {
            Node::Text(text) => text.into(),
            Node::Code(text) => html! { <code>{ text }</code> },
            Node::Strong(_) => html! { <strong>{ inner() }</strong> },
            Node::Emphasis(_) => html! { <em>{ inner() }</em> },
            Node::Link { url, .. } => external(url.clone(), inner()),
            Node::Heading(text) => html! { <@{format!("h{level}")} class="section">{ text }</@> },
            Node::Paragraph(_) => html! { <p>{ inner() }</p> },
            Node::CodeBlock { text, .. } => html! {
                <>
                    if let Some(edit) = node.needed_edit() { <p class="needs-edit">{ edit }</p> }
                    <Copyable text={text.trim_end().to_owned()} />
                </>
            },
            Node::List { start: None, .. } => html! { <ul>{ inner() }</ul> },
            Node::List { start: Some(start), .. } => html! { <ol start={start.to_string()}>{ inner() }</ol> },
            Node::Item(_) => html! { <li>{ inner() }</li> },
            Node::Table(rows) => html! { <table><tbody>{ keyed((0..).zip(rows).map(|(index, row)| table_row(row, index == 0))) }</tbody></table> },
            Node::Install(install) => commands(install),
            Node::Row(_) | Node::When(..) | Node::Lookup(_) => inner(),
        }
    }))
}

/// A plain sentence in which backticks mark code.
pub fn text_with_code(text: &str) -> Html {
    keyed(text.split('`').enumerate().map(|(index, part)| {
        if index % 2 == 1 {
            html! { <code>{ part }</code> }
        } else {
            part.into()
        }
    }))
}

fn table_row(row: &Node, is_head: bool) -> Html {
    let cell = |cell: &Node| html! { <@{if is_head { "th" } else { "td" }}>{ prose(cell.children(), 6) }</@> };
    html! { <tr>{ keyed(row.children().iter().map(cell)) }</tr> }
}

fn commands(install: &Install) -> Html {
    let mut commands = install
        .commands
        .iter()
        .map(|(system, command)| (system.label(), html! { <Copyable text={command.clone()} /> }));
    html! {
        <>
            <p>{ &install.lead_in }</p>
            { commands.next().map(|(_, command)| command) }
            if let Some(note) = &install.note { <p class="quiet">{ text_with_code(note) }</p> }
            if commands.len() > 0 {
                <details class="systems">
                    <summary>{ "Other systems" }</summary>
                    { keyed(commands.map(|(system, command)| html! { <><p>{ system }</p>{ command }</> })) }
                </details>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct CopyableProps {
    pub text: AttrValue,
}

/// A block of code with a button that copies it.
#[component]
pub fn Copyable(CopyableProps { text }: &CopyableProps) -> Html {
    const READY: &str = "Copy";
    let (code, label) = (use_node_ref(), use_state_eq(|| READY));
    let onclick = {
        let (code, label) = (code.clone(), label.setter());
        move |_| label.set(if code.cast().is_some_and(|code| browser::copy(&code)) { "Copied" } else { "Selected" })
    };
    let onblur = {
        let label = label.setter();
        move |_| label.set(READY)
    };
    html! {
        <div class="copyable">
            <pre><code ref={code}>{ text }</code></pre>
            <button class="needs-script" {onclick} {onblur} aria-live="polite">{ *label }</button>
        </div>
    }
}
