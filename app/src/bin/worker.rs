use std::io::Read;

use buildlore_app::Site;
use buildlore_app::worker::Worker;
use wasm_bindgen::prelude::*;

fn main() {}

/// Returns the handler for the page's messages. The worker's boot script calls it once.
#[wasm_bindgen]
pub fn start(core: &[u8], articles: &[u8], indexes: &[u8]) -> Result<JsValue, JsError> {
    let mut worker = Worker::new(Site::from_parts(core, &[articles, indexes])?.knowledge);
    Ok(Closure::<dyn FnMut(js_sys::Array)>::new(move |message| worker.handle(&message)).into_js_value())
}

/// Decompresses the site's data, so that the page's own thread never has to.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut data = Vec::new();
    lzma_rust2::LzipReader::new(packed).read_to_end(&mut data)?;
    Ok(data)
}
