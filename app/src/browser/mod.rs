//! The page's dealings with the browser. None of this runs while pages are pre-rendered.

pub mod intake;
mod link;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element, Event, FileList, HtmlAnchorElement, HtmlElement, Url, Window};

pub use link::Link;

use crate::Site;
use crate::state::Input;

#[wasm_bindgen]
extern "C" {
    /// What the loader hands over; see `site/assets/loader.js`.
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method, getter)]
    fn core(this: &Host) -> Uint8Array;
    /// Empty until they have arrived.
    #[wasm_bindgen(method, getter)]
    fn articles(this: &Host) -> Uint8Array;
    /// The worker's indexes have arrived too.
    #[wasm_bindgen(method, getter, js_name = isComplete)]
    pub(crate) fn is_complete(this: &Host) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn container(this: &Host) -> Element;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn root(this: &Host) -> String;
    /// Files that were dropped before the app started.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn dropped(this: &Host) -> Option<FileList>;
    #[wasm_bindgen(method, js_name = startWorker)]
    pub(crate) fn start_worker(this: &Host) -> web_sys::Worker;
}

impl Host {
    pub fn site(&self) -> Result<Site, postcard::Error> {
        Site::from_parts(&self.core().to_vec(), &[&self.articles().to_vec()])
    }
}

pub fn window() -> Window {
    web_sys::window().expect("the page runs in a window")
}

pub fn element<T: JsCast>(id: &str) -> Option<T> {
    window().document()?.get_element_by_id(id)?.dyn_into().ok()
}

pub fn focus(id: &str) {
    element::<HtmlElement>(id).and_then(|element| element.focus().ok());
}

/// The value of the input, textarea or select that an event came from.
pub fn value_of(event: &Event) -> String {
    let value = event.target().and_then(|target| js_sys::Reflect::get(&target, &"value".into()).ok());
    value.and_then(|value| value.as_string()).unwrap_or_default()
}

pub fn text_blob(text: &JsValue) -> Blob {
    Blob::new_with_str_sequence(&Array::of1(text)).expect("any string makes a blob")
}

pub fn inputs_of(files: Option<FileList>) -> Vec<Input> {
    let files = files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index)));
    files.map(|file| Input { name: file.name(), blob: file.into() }).collect()
}

/// Copies an element's text. Where the clipboard is withheld, as on plain HTTP, selects it and returns false.
pub fn copy(element: &Element) -> bool {
    let clipboard = window().navigator().clipboard();
    if clipboard.is_undefined() {
        window().get_selection().ok().flatten().and_then(|selection| selection.select_all_children(element).ok());
        return false;
    }
    drop(clipboard.write_text(&element.text_content().unwrap_or_default()));
    true
}

pub fn download(name: &str, text: &str) -> Option<()> {
    let link: HtmlAnchorElement = window().document()?.create_element("a").ok()?.unchecked_into();
    link.set_href(&Url::create_object_url_with_blob(&text_blob(&text.into())).ok()?);
    link.set_download(name);
    link.click();
    Some(())
}
