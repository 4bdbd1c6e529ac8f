//! The page's end of the line to the worker.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{Blob, MessageEvent, Worker};
use yew::Callback;

use super::Host;
use crate::protocol::{Reply, Request, pack, unpack};

/// Sends one request at a time. A newer request overtakes a waiting one of its kind, so typing never builds a backlog.
#[derive(Clone)]
pub struct Link(Rc<RefCell<Inner>>);

struct Inner {
    host: Host,
    running: Option<(Worker, [EventListener; 2])>,
    /// The first has been sent.
    queue: VecDeque<Job>,
    on_crash: Callback<()>,
}

struct Job {
    kind: Discriminant<Request>,
    message: js_sys::Array,
    on_reply: Callback<Reply>,
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Link {
    pub fn new(host: Host, on_crash: Callback<()>) -> Self {
        let link = Self(Rc::new(RefCell::new(Inner { host, running: None, queue: VecDeque::new(), on_crash })));
        link.worker();
        link
    }

    pub fn ask(&self, request: &Request, blobs: &[Blob], on_reply: Callback<Reply>) {
        let job = Job { kind: discriminant(request), message: pack(request, blobs), on_reply };
        let mut inner = self.0.borrow_mut();
        let mut position = 0;
        inner.queue.retain(|waiting| {
            position += 1;
            position == 1 || waiting.kind != job.kind
        });
        inner.queue.push_back(job);
        let is_idle = inner.queue.len() == 1;
        drop(inner);
        if is_idle {
            self.send_next();
        }
    }

    /// Abandons whatever the worker is doing. The next request starts a new one.
    pub fn stop(&self) {
        let mut inner = self.0.borrow_mut();
        inner.queue.clear();
        inner.running.take().inspect(|(worker, _)| worker.terminate());
    }

    /// Replaces the worker by one that has all the data that is here now.
    pub fn restart(&self) {
        self.stop();
        self.worker();
    }

    fn worker(&self) -> Worker {
        let mut inner = self.0.borrow_mut();
        let Inner { host, running, .. } = &mut *inner;
        let start = || {
            let (worker, receiver, mourner) = (host.start_worker(), self.clone(), self.clone());
            let on_message =
                EventListener::new(&worker, "message", move |event| receiver.receive(event.unchecked_ref()));
            let on_error = EventListener::new(&worker, "error", move |_| {
                let on_crash = mourner.0.borrow().on_crash.clone();
                on_crash.emit(());
            });
            (worker, [on_message, on_error])
        };
        running.get_or_insert_with(start).0.clone()
    }

    fn send_next(&self) {
        let message = self.0.borrow().queue.front().map(|job| job.message.clone());
        if let Some(message) = message {
            self.worker().post_message(&message).expect("bytes and blobs can always be posted");
        }
    }

    fn receive(&self, event: &MessageEvent) {
        let Some(reply) = unpack::<Reply>(event.data().unchecked_ref()) else { return };
        let Some(on_reply) = self.0.borrow().queue.front().map(|job| job.on_reply.clone()) else { return };
        if !matches!(reply, Reply::Progress(_)) {
            self.0.borrow_mut().queue.pop_front();
            self.send_next();
        }
        on_reply.emit(reply);
    }
}
