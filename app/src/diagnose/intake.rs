//! The paste box and the controls beneath it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::DiagnoseProps;
use crate::browser::intake::{load_files, load_text, load_typed};
use crate::browser::{focus, inputs_of};
use crate::state::{Action, Input, State};
use crate::views::{counted, keyed, text_with_code};

const SAMPLES: [(&str, &str); 4] = [
    ("CUDA", include_str!("../../samples/cuda.log")),
    ("ROCm", include_str!("../../samples/rocm.log")),
    ("oneAPI", include_str!("../../samples/oneapi.log")),
    ("pip", include_str!("../../samples/pip.log")),
];

pub fn intake(DiagnoseProps { state, dispatch, .. }: &DiagnoseProps) -> Html {
    let oninput = dispatch.reform(|event: InputEvent| load_typed(&event.target().into()));
    let on_chosen = |act: fn(Vec<Input>) -> Option<Action>| {
        let dispatch = dispatch.clone();
        move |event: Event| act(take_files(&event)).into_iter().for_each(|action| dispatch.emit(action))
    };
    let (on_files, on_baseline) = (on_chosen(load_files), on_chosen(|mut files| Some(Action::Compare(files.pop()))));
    let clear = dispatch.reform(|_| {
        focus("log");
        load_text("", &"".into())
    });
    let sample = |&(name, log): &(&'static str, &'static str)| {
        html! { <button class="link" onclick={dispatch.reform(move |_| load_text("The sample", &log.into()))}>{ name }</button> }
    };
    html! {
        <section class="intake" aria-labelledby="log-label">
            <h1 id="log-label"><label for="log">{ "Paste a failed build's log" }</label></h1>
            <textarea id="log" value={state.text.clone()} {oninput} placeholder={placeholder(state)} autofocus={state.inputs.is_empty()}
                wrap="off" spellcheck="false" autocomplete="off" autocapitalize="off" />
            <noscript><p class="notice">{ "Diagnosis runs in your browser and needs JavaScript. The entries can be read without it." }</p></noscript>
            <div class="controls needs-script">
                <label class="button">{ "Open files" }<input id="log-files" class="unseen" type="file" multiple=true onchange={on_files} /></label>
                <label class="button">{ "Compare with a good log" }<input id="good-file" class="unseen" type="file" onchange={on_baseline} /></label>
                if let Some(baseline) = &state.baseline {
                    <button onclick={dispatch.reform(|_| Action::Compare(None))}>{ format!("Stop comparing with {}", baseline.name) }</button>
                }
                if state.inputs.is_empty() {
                    <span class="samples">{ "Try a sample:" }{ keyed(SAMPLES.iter().map(sample)) }</span>
                } else {
                    <button onclick={clear}>{ "Clear" }</button>
                }
                <span class="quiet private">{ "Scanned in your browser. The log never leaves this machine." }</span>
            </div>
            if let Some(percent) = state.progress.filter(|_| state.text.is_empty()) {
                <div class="controls">
                    <progress max="100" value={percent.to_string()} aria-label="Scanning" />
                    <button onclick={dispatch.reform(|_| Action::Cancel)}>{ "Cancel" }</button>
                </div>
            }
            if !state.errors.is_empty() {
                <div class="notice problem" role="alert">
                    { keyed(state.errors.iter().map(|error| html! { <p>{ text_with_code(error) }</p> })) }
                    if state.was_interrupted { <button onclick={dispatch.reform(|_| Action::Retry)}>{ "Scan again" }</button> }
                </div>
            }
        </section>
    }
}

/// Empties the input, so that choosing the same file again counts as a change.
fn take_files(event: &Event) -> Vec<Input> {
    let input: HtmlInputElement = event.target_unchecked_into();
    let files = inputs_of(input.files());
    input.set_value("");
    files
}

fn placeholder(state: &State) -> String {
    let loaded = match &state.inputs[..] {
        [] => return "Paste the whole output here, or drop files anywhere on the page: plain text, .gz, .tar, or the .zip of a CI run.".to_owned(),
        [input] => format!("{} ({}) is", input.name, size(input.blob.size())),
        inputs => format!("{} files are", inputs.len()),
    };
    format!("{loaded} loaded. Paste or drop another log to replace it.")
}

fn size(bytes: f64) -> String {
    let (unit, name) = if bytes < 1e7 { (1e3, "kB") } else { (1e6, "MB") };
    counted((bytes / unit).ceil() as u64, name, name)
}
