//! The root component: routing, and the state that outlives each view.

use std::rc::Rc;

use gloo_events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlAnchorElement, HtmlInputElement};
use yew::prelude::*;

use crate::browser::{self, Host, Link, intake, window};
use crate::diagnose::Diagnose;
use crate::protocol::Request;
use crate::state::{Action, State};
use crate::views::{self, Page};
use crate::{Query, Root, Route, Site};

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub site: Rc<Site>,
    pub root: Root,
    pub route: Route,
    /// `None` while a page is pre-rendered.
    pub host: Option<Host>,
    #[prop_or_default]
    pub early: Early,
}

/// What the user did in the pre-rendered page. It is read before mounting, which wipes that page.
#[derive(Default)]
pub struct Early {
    actions: std::cell::Cell<Vec<Action>>,
    focused: Option<String>,
}

impl PartialEq for Early {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl AppProps {
    pub fn in_browser(site: Rc<Site>, host: Host) -> Self {
        let root = Root(host.root());
        let typed =
            browser::element::<HtmlInputElement>("search").map(|input| input.value()).filter(|words| !words.is_empty());
        let route =
            typed.map_or_else(|| current_route(&root), |words| Route::Browse(Query { words, ..Query::default() }));
        let focused = window().document().and_then(|document| document.active_element()).map(|element| element.id());
        let early = Early { actions: intake::early_actions(&host).into(), focused };
        Self { site, root, route, host: Some(host), early }
    }
}

pub enum Message {
    Act(Action),
    /// A new log, which may arrive on any page.
    Receive(Action),
    Go(Route),
    Search(Query),
    HistoryMoved,
    DataArrived,
    UpdateReady,
}

pub struct App {
    page: Page,
    route: Route,
    state: Rc<State>,
    dispatch: Callback<Action>,
    has_update: bool,
    focus_next: Option<String>,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = AppProps;

    fn create(context: &Context<Self>) -> Self {
        let AppProps { site, root, route, host, early } = context.props();
        let scope = context.link();
        let link = host.clone().map(|host| Link::new(host, scope.callback(|()| Message::Act(Action::Crashed))));
        let mut app = Self {
            page: Page {
                site: site.clone(),
                root: root.clone(),
                link,
                is_complete: host.as_ref().is_none_or(Host::is_complete),
            },
            route: route.clone(),
            state: Rc::default(),
            dispatch: scope.callback(Message::Act),
            has_update: false,
            focus_next: early.focused.clone(),
            _listeners: Vec::new(),
        };
        if host.is_some() {
            let on = |kind: &'static str, message: fn() -> Message| {
                let scope = scope.clone();
                EventListener::new(&window(), kind, move |_| scope.send_message(message()))
            };
            app._listeners = vec![
                on("popstate", || Message::HistoryMoved),
                on("buildlore-complete", || Message::DataArrived),
                on("buildlore-update", || Message::UpdateReady),
            ];
            app._listeners.extend(intake::listen(&scope.callback(Message::Receive)));
            scope.send_message_batch(early.actions.take().into_iter().map(Message::Receive).collect());
        }
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Act(action) => self.act(action),
            Message::Receive(action) => {
                self.act(action);
                self.go(Route::Diagnose);
            }
            Message::Go(route) => self.go(route),
            Message::Search(query) => self.navigate(Route::Browse(query), !matches!(self.route, Route::Browse(_))),
            Message::HistoryMoved => self.route = current_route(&self.page.root),
            Message::DataArrived => {
                let Some(Ok(site)) = context.props().host.as_ref().map(Host::site) else { return false };
                (self.page.site, self.page.is_complete) = (Rc::new(site), true);
                self.page.link.iter().for_each(Link::restart);
                if !self.state.was_interrupted {
                    self.act(Action::Retry);
                }
            }
            Message::UpdateReady => self.has_update = true,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let page = &self.page;
        let on_search = context.link().callback(Message::Search);
        let entry = if let Route::Entry(id) = &self.route { page.site.knowledge.entry(id) } else { None };
        let content = match (&self.route, entry) {
            (Route::Diagnose, _) => {
                html! { <Diagnose page={page.clone()} state={self.state.clone()} dispatch={&self.dispatch} /> }
            }
            _ if !page.site.knowledge.has_articles() => html! { <p role="status">{ "Loading the entries…" }</p> },
            (Route::Browse(query), _) => views::browse(page, query, &on_search),
            (_, Some(entry)) => views::entry(page, entry),
            (Route::Entry(id), None) => views::not_found(page, id),
            (Route::NotFound, None) => views::not_found(page, ""),
        };
        let root = page.root.clone();
        let onclick = context.link().batch_callback(move |event| clicked_route(&root, &event).map(Message::Go));
        let has_work = !self.state.inputs.is_empty() || self.state.draft.is_some();
        html! {
            <div class="app" {onclick}>
                { views::header(page, &self.route, &on_search) }
                <main id="main" tabindex="-1">
                    <div role="status">if self.has_update { { views::update_notice(page, has_work) } }</div>
                    { content }
                </main>
                { views::footer(page) }
            </div>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        window().document().inspect(|document| document.set_title(&self.route.title(&self.page.site)));
        if let Some(id) = self.focus_next.take() {
            browser::focus(&id);
            if id == "main" {
                window().scroll_to_with_x_and_y(0.0, 0.0);
            }
        }
    }
}

impl App {
    fn act(&mut self, action: Action) {
        let Some(link) = &self.page.link else { return };
        let dispatch = &self.dispatch;
        let replies_to = |scan| dispatch.reform(move |reply| Action::Replied { scan, reply });
        if let Action::Advise(system) = action {
            link.ask(&Request::Advise { system }, &[], replies_to(self.state.scan));
        }
        let abandons_scan = matches!(action, Action::Cancel | Action::Crashed);
        let (scan_before, was_slow) = (self.state.scan, self.state.progress > Some(0));
        let state = Rc::make_mut(&mut self.state);
        state.apply(action);
        if state.scan == scan_before {
            return;
        }
        if abandons_scan || was_slow {
            link.stop();
        }
        if state.progress.is_some() {
            let (names, blobs): (_, Vec<_>) = state
                .inputs
                .iter()
                .chain(&state.baseline)
                .map(|input| (input.name.clone(), input.blob.clone()))
                .unzip();
            link.ask(&Request::Scan { names, has_baseline: state.baseline.is_some() }, &blobs, replies_to(state.scan));
        }
    }

    fn go(&mut self, route: Route) {
        if route != self.route {
            self.navigate(route, true);
            self.focus_next = Some("main".to_owned());
        }
    }

    fn navigate(&mut self, route: Route, is_new_page: bool) {
        let href = self.page.root.href(&route);
        let record =
            if is_new_page { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        // Browsers ration history changes. The view moves on even if the address cannot.
        let _ = window().history().and_then(|history| record(&history, &JsValue::NULL, "", Some(&href)));
        self.route = route;
    }
}

fn current_route(root: &Root) -> Route {
    let url = window().location().href().unwrap_or_default();
    root.route(&url).unwrap_or(if root.is_single_file() { Route::Diagnose } else { Route::NotFound })
}

/// The route of a plain click on a link within the site.
fn clicked_route(root: &Root, event: &MouseEvent) -> Option<Route> {
    let link: HtmlAnchorElement =
        event.target()?.dyn_into::<Element>().ok()?.closest("a:not([target])").ok()??.unchecked_into();
    let is_plain = !(event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key());
    let route = root.route(&link.href()).filter(|route| is_plain && *route != Route::NotFound)?;
    event.prevent_default();
    Some(route)
}
