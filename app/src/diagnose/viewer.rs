//! The log, of which only the lines in view are ever in the page.

use std::rc::Rc;

use buildlore_engine::Role;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::value_of;
use crate::protocol::{Reply, Request, Scanned};
use crate::views::{Page, counted, keyed};

/// As `--row` in the style sheet.
const ROW_PIXELS: u64 = 20;
/// Browsers cap an element's height, so past this the scroll bar is scaled.
const MAX_PIXELS: u64 = 6_000_000;
/// Lines fetched on either side of the view, so that ordinary scrolling never shows a gap.
const SPARE_LINES: u64 = 120;
const STRIP_STEPS: u64 = 200;

/// A request to show a line. The serial makes a second request for the same line differ.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Jump {
    pub line: u64,
    pub serial: u32,
}

#[derive(PartialEq, Properties)]
pub struct ViewerProps {
    pub page: Page,
    pub shown: Rc<Scanned>,
    pub jump: Jump,
    pub on_draft: Callback<(u64, u64)>,
}

pub enum Message {
    Scrolled,
    Replied(Reply),
    Show(u64),
    Pick { line: u64, extend: bool },
    Find(String),
    Step { through_matches: bool, forward: bool },
    Key(KeyboardEvent),
}

#[derive(Default)]
pub struct Viewer {
    scroller: NodeRef,
    top: u64,
    rows: u64,
    /// The scroll position that `top` was last set for.
    scroll: i32,
    cached: (u64, Vec<String>),
    /// The selection's fixed and moving ends.
    anchor: u64,
    cursor: u64,
    /// The lines that have a finding, in order.
    marks: Vec<(u64, Role)>,
    needle: String,
    matches: Vec<u64>,
    has_all_matches: bool,
}

impl Component for Viewer {
    type Message = Message;
    type Properties = ViewerProps;

    fn create(context: &Context<Self>) -> Self {
        let findings = &context.props().shown.diagnosis.findings;
        let mut marks: Vec<_> =
            findings.iter().flat_map(|finding| finding.occurrences.iter().map(|&line| (line, finding.role))).collect();
        buildlore_engine::order::sort_by_key(&mut marks, |&mark| mark);
        marks.dedup_by_key(|(line, _)| *line);
        Self { top: 1, marks, ..Self::default() }
    }

    fn changed(&mut self, context: &Context<Self>, old: &ViewerProps) -> bool {
        if context.props().jump != old.jump {
            context.link().send_message(Message::Show(context.props().jump.line));
            self.scroller.cast::<web_sys::HtmlElement>().and_then(|scroller| scroller.focus().ok());
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (props, Some(scroller)) = (context.props(), self.scroller.cast::<Element>()) else { return false };
        let (log, total) = (props.shown.log, props.shown.diagnosis.lines);
        let ask = |request| {
            props.page.link.iter().for_each(|link| link.ask(&request, &[], context.link().callback(Message::Replied)))
        };
        self.rows = (scroller.client_height() as u64 / ROW_PIXELS).max(1);
        match message {
            Message::Scrolled if scroller.scroll_top() == self.scroll => return false,
            Message::Scrolled => {
                self.scroll = scroller.scroll_top();
                self.top = 1 + (f64::from(self.scroll) / self.pixels_per_line(&scroller, total)).round() as u64;
            }
            Message::Replied(Reply::Lines { first, lines }) => {
                self.cached = (first, lines);
                return true;
            }
            Message::Replied(Reply::Found { lines, is_complete }) => {
                (self.matches, self.has_all_matches) = (lines, is_complete);
                let next = self.matches.iter().find(|&&line| line >= self.cursor).or(self.matches.first());
                next.copied().inspect(|&line| self.show(&scroller, line, total));
            }
            Message::Replied(_) => return false,
            Message::Show(line) => self.show(&scroller, line, total),
            Message::Pick { line, extend } => {
                (self.anchor, self.cursor) = (if extend { self.anchor } else { line }, line)
            }
            Message::Find(text) => {
                self.needle = text.to_ascii_lowercase();
                ask(Request::Find { log, text });
            }
            Message::Step { through_matches, forward } => {
                let errors = self.marks.iter().filter(|(_, role)| *role != Role::Harmless).map(|(line, _)| *line);
                let lines = if through_matches { self.matches.clone() } else { errors.collect() };
                let next = match forward {
                    true => lines.iter().find(|&&line| line > self.cursor).or(lines.first()),
                    false => lines.iter().rfind(|&&line| line < self.cursor).or(lines.last()),
                };
                next.inspect(|&&line| self.show(&scroller, line, total));
            }
            Message::Key(event) => {
                let anchor = self.anchor;
                self.show(&scroller, if event.key() == "ArrowDown" { self.cursor + 1 } else { self.cursor - 1 }, total);
                self.anchor = if event.shift_key() { anchor } else { self.cursor };
            }
        }
        if self.text_of(self.top).is_none() || self.text_of(total.min(self.top + self.rows)).is_none() {
            ask(Request::Lines {
                log,
                first: self.top.saturating_sub(SPARE_LINES).max(1),
                count: self.rows + 2 * SPARE_LINES,
            });
        }
        true
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if is_first {
            let diagnosis = &context.props().shown.diagnosis;
            // A style attribute would need a looser content security policy.
            let height = format!("{}px", (diagnosis.lines * ROW_PIXELS).min(MAX_PIXELS));
            self.scroller
                .cast::<web_sys::HtmlElement>()
                .and_then(|scroller| scroller.style().set_property("--height", &height).ok());
            context
                .link()
                .send_message(Message::Show(diagnosis.lead().map_or(diagnosis.lines, |lead| lead.evidence[0].line)));
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, scope) = (context.props(), context.link());
        let total = props.shown.diagnosis.lines;
        let step = |label: &'static str, symbol: &str, through_matches, forward| {
            html! { <button aria-label={label} title={label} onclick={scope.callback(move |_| Message::Step { through_matches, forward })}>{ symbol }</button> }
        };
        let on_enter = scope.batch_callback(|event: KeyboardEvent| {
            (event.key() == "Enter").then(|| Message::Step { through_matches: true, forward: !event.shift_key() })
        });
        let on_arrow = scope.batch_callback(|event: KeyboardEvent| {
            matches!(event.key().as_str(), "ArrowDown" | "ArrowUp")
                .then(|| event.prevent_default())
                .map(|()| Message::Key(event))
        });
        let (first, last) = (self.anchor.min(self.cursor), self.anchor.max(self.cursor));
        let selection = if first == last { format!("line {first}") } else { format!("lines {first}–{last}") };
        let found =
            counted(self.matches.len() as u64, "line", if self.has_all_matches { "lines" } else { "lines or more" });
        html! {
            <section class="viewer" aria-label="The log">
                <div class="controls">
                    <span class="quiet">{ "Errors" }</span>
                    { step("Previous error", "↑", false, false) }
                    { step("Next error", "↓", false, true) }
                    <input id="find" aria-label="Find in the log" placeholder="Find" autocomplete="off" spellcheck="false"
                        oninput={scope.callback(|event: InputEvent| Message::Find(value_of(&event)))} onkeydown={on_enter} />
                    <span class="quiet" role="status">{ (!self.needle.is_empty()).then_some(found) }</span>
                    { step("Previous match", "↑", true, false) }
                    { step("Next match", "↓", true, true) }
                </div>
                <div class="pane">
                    <div class="scroller" ref={&self.scroller} tabindex="0" role="group" aria-label="Lines; Shift and the arrow keys select"
                        onscroll={scope.callback(|_| Message::Scrolled)} onkeydown={on_arrow}>
                        <div class="extent">
                            <div class="rows">{ keyed((self.top..=total.min(self.top + self.rows)).map(|line| self.row(context, line, first..=last))) }</div>
                        </div>
                    </div>
                    { self.strip(context, total) }
                </div>
                <div class="controls">
                    <span class="quiet">{ counted(total, "line", "lines") }</span>
                    <button class="link" onclick={props.on_draft.reform(move |_| (first, last))}>{ format!("Draft an entry from {selection}") }</button>
                </div>
            </section>
        }
    }
}

impl Viewer {
    fn text_of(&self, line: u64) -> Option<&str> {
        self.cached.1.get(line.checked_sub(self.cached.0)? as usize).map(String::as_str)
    }

    fn pixels_per_line(&self, scroller: &Element, total: u64) -> f64 {
        f64::from((scroller.scroll_height() - scroller.client_height()).max(1))
            / total.saturating_sub(self.rows).max(1) as f64
    }

    fn show(&mut self, scroller: &Element, line: u64, total: u64) {
        self.cursor = line.clamp(1, total.max(1));
        self.anchor = self.cursor;
        if !(self.top..self.top + self.rows).contains(&self.cursor) {
            self.top = 1 + self.cursor.saturating_sub(self.rows / 3).min(total.saturating_sub(self.rows));
            scroller.set_scroll_top(((self.top - 1) as f64 * self.pixels_per_line(scroller, total)) as i32);
            self.scroll = scroller.scroll_top();
        }
    }

    fn row(&self, context: &Context<Self>, line: u64, selected: std::ops::RangeInclusive<u64>) -> Html {
        let role =
            self.marks.binary_search_by_key(&line, |(line, _)| *line).ok().map(|index| role_class(self.marks[index].1));
        let text = self.text_of(line).unwrap_or_default();
        let found = text.to_ascii_lowercase().find(&self.needle).filter(|_| !self.needle.is_empty());
        let (start, end) = found.map_or((0, 0), |start| (start, start + self.needle.len()));
        let onclick =
            context.link().callback(move |event: MouseEvent| Message::Pick { line, extend: event.shift_key() });
        html! {
            <div class={classes!("row", role, selected.contains(&line).then_some("selected"))} data-line={line.to_string()}>
                <span class="number" {onclick}>{ line }</span>
                <span>{ &text[..start] }if start < end { <mark>{ &text[start..end] }</mark> }{ &text[end..] }</span>
            </div>
        }
    }

    /// Where in the log the findings lie. The buttons above do the same for the keyboard.
    fn strip(&self, context: &Context<Self>, total: u64) -> Html {
        let step = |line: u64| (line - 1) * STRIP_STEPS / total.max(1);
        let ticks = self
            .marks
            .chunk_by(|a, b| step(a.0) == step(b.0))
            .filter_map(|marks| marks.iter().min_by_key(|(_, role)| *role));
        let tick = |&(line, role): &(u64, Role)| {
            let onclick = context.link().callback(move |_| Message::Show(line));
            html! { <rect class={role_class(role)} y={step(line).to_string()} width="1" height="2" {onclick} /> }
        };
        let view_height = (self.rows * STRIP_STEPS / total.max(1)).max(1);
        html! {
            <svg class="strip" viewBox={format!("0 0 1 {}", STRIP_STEPS + 1)} preserveAspectRatio="none" aria-hidden="true">
                <rect class="view" y={step(self.top).to_string()} width="1" height={view_height.to_string()} />
                { keyed(ticks.map(tick)) }
            </svg>
        }
    }
}

fn role_class(role: Role) -> &'static str {
    match role {
        Role::Cause => "cause",
        Role::Symptom => "symptom",
        Role::Harmless => "harmless",
    }
}
