//! The home page: a log goes in, and its answer appears beside it.

mod answer;
mod editor;
mod intake;
mod report;
mod viewer;

use std::rc::Rc;

use yew::prelude::*;

use crate::protocol::{Reply, Request, Scanned};
use crate::state::{Action, State};
use crate::views::{Page, keyed};
use answer::answer;
use editor::Editor;
use viewer::{Jump, Viewer};

#[derive(PartialEq, Properties)]
pub struct DiagnoseProps {
    pub page: Page,
    pub state: Rc<State>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Diagnose(props: &DiagnoseProps) -> Html {
    let DiagnoseProps { page, state, dispatch } = props;
    let announcement = state.shown().map(|shown| {
        let lead = shown.diagnosis.lead().map_or("", |lead| &lead.title);
        format!("{}. {lead}", shown.diagnosis.headline())
    });
    html! {
        <div class={classes!("diagnose", (!state.inputs.is_empty()).then_some("loaded"))}>
            { intake::intake(props) }
            <p class="unseen" role="status">{ announcement }</p>
            if state.logs.len() > 1 { { log_list(state, dispatch) } }
            if let Some(shown) = state.shown() {
                <Workspace page={page.clone()} state={state.clone()} shown={shown.clone()} {dispatch} />
            }
        </div>
    }
}

fn log_list(state: &State, dispatch: &Callback<Action>) -> Html {
    let item = |(position, scanned): (usize, &Rc<Scanned>)| {
        let diagnosis = &scanned.diagnosis;
        html! {
            <button aria-pressed={(position == state.selected).to_string()} onclick={dispatch.reform(move |_| Action::Select(position))}>
                <span class={classes!("name", diagnosis.verdict.name())}>{ &scanned.name }</span>
                <span>{ diagnosis.lead().map_or(diagnosis.headline(), |lead| &lead.title) }</span>
            </button>
        }
    };
    html! { <div class="logs" role="group" aria-label="Logs, failures first">{ keyed(state.logs.iter().enumerate().map(item)) }</div> }
}

#[derive(PartialEq, Properties)]
struct WorkspaceProps {
    page: Page,
    state: Rc<State>,
    shown: Rc<Scanned>,
    dispatch: Callback<Action>,
}

#[component]
fn Workspace(WorkspaceProps { page, state, shown, dispatch }: &WorkspaceProps) -> Html {
    let jump = use_state(Jump::default);
    let on_jump = {
        let jump = jump.clone();
        Callback::from(move |line| jump.set(Jump { line, serial: jump.serial + 1 }))
    };
    let on_draft = {
        let (link, log, dispatch, earlier) = (page.link.clone(), shown.log, dispatch.clone(), state.draft.clone());
        Callback::from(move |(first, last)| {
            let (dispatch, earlier) = (dispatch.clone(), earlier.clone());
            let on_reply = move |reply| {
                if let Reply::Draft(draft) = reply {
                    dispatch.emit(Action::Draft(Some(editor::keeping_prose(earlier.clone(), draft))));
                }
            };
            link.iter().for_each(|link| link.ask(&Request::Draft { log, first, last }, &[], on_reply.clone().into()));
        })
    };
    html! {
        <div class="workspace">
            <div>
                if let Some(draft) = &state.draft {
                    <Editor page={page.clone()} shown={shown.clone()} draft={draft.clone()} on_change={dispatch.reform(Action::Draft)} />
                }
                { answer(page, shown, &on_jump, &on_draft, dispatch) }
            </div>
            <div class="side">
                <Viewer key={format!("{}/{}", state.answered, shown.log)} page={page.clone()} shown={shown.clone()} jump={*jump} {on_draft} />
            </div>
        </div>
    }
}
