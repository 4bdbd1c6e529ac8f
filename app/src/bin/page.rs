use std::rc::Rc;

use buildlore_app::{App, AppProps, Host};
use wasm_bindgen::prelude::*;

fn main() {}

/// Takes over the pre-rendered page. The loader calls it once the rules have arrived.
#[wasm_bindgen]
pub fn start(host: Host) -> Result<(), JsError> {
    let site = host.site()?;
    let container = host.container();
    yew::Renderer::<App>::with_root_and_props(container, AppProps::in_browser(Rc::new(site), host)).render();
    Ok(())
}
