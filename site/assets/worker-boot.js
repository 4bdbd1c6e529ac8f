// Starts a worker that scans, or one that only unpacks the data. `site` puts the worker's wasm-bindgen glue in front of this script.
self.onmessage = async ({ data: { module, data, packed } }) => {
  /** @type {unknown[][]} */
  const waiting = [];
  self.onmessage = (event) => waiting.push(event.data);
  try {
    await wasm_bindgen({ module_or_path: module });
    if (packed) {
      self.postMessage(wasm_bindgen.unpack(new Uint8Array(packed)));
      return self.close();
    }
    const handle = wasm_bindgen.start(data.core, data.articles, data.indexes);
    self.onmessage = (event) => handle(event.data);
    waiting.forEach((message) => handle(message));
  } catch (error) {
    // A rejected promise would never reach the page's `error` listener.
    reportError(error);
  }
};
