// Fetches the app and starts it. `site` puts ASSETS and the page's wasm-bindgen glue in front of this script.
(async () => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript).src;
  const container = /** @type {HTMLElement} */ (document.getElementById("app"));
  const root = script ? new URL("../../", script).href : `${location.href.split("#")[0]}#/`;
  document.documentElement.classList.add("scripted");

  // Until the app listens, the browser would leave the page to show a dropped file.
  /** @type {FileList | undefined} */
  let dropped;
  const early = new AbortController();
  addEventListener("dragover", (event) => event.preventDefault(), { signal: early.signal });
  addEventListener("drop", (event) => {
    event.preventDefault();
    dropped = event.dataTransfer?.files;
  }, { signal: early.signal });

  /** @param {string} address */
  const load = async (address) => {
    const response = await fetch(new URL(address, script || undefined));
    if (!response.ok) throw new Error(`${address}: ${response.status}`);
    return response;
  };
  /** @param {string} address */
  const bytes = (address) => load(address).then((response) => response.arrayBuffer());

  try {
    // All of this stays in memory, so a worker can be restarted after a new deployment has removed these files.
    const [core, module] = await Promise.all([
      bytes(ASSETS.core),
      bytes(ASSETS.worker).then(WebAssembly.compile),
      wasm_bindgen({ module_or_path: load(ASSETS.page) }),
    ]);
    // A worker from a blob inherits the page's content security policy; one from an address would not.
    const workerAddress = URL.createObjectURL(new Blob([ASSETS.workerScript], { type: "text/javascript" }));
    /** @param {object} content */
    const spawn = (content) => {
      const worker = new Worker(workerAddress);
      worker.postMessage({ module, ...content });
      return worker;
    };
    /** @param {ArrayBuffer[]} parts @returns {Promise<Uint8Array>} */
    const unpack = async (parts) => {
      const packed = await new Blob(parts).arrayBuffer();
      return (await new Promise((onmessage, onerror) => Object.assign(spawn({ packed }), { onmessage, onerror }))).data;
    };
    /** @param {string[]} addresses */
    const shards = (addresses) => Promise.all(addresses.map(bytes)).then(unpack);

    /** @type {Uint8Array} */
    const none = new Uint8Array();
    const data = { core: await unpack([core]), articles: none, indexes: none };
    const host = { container, root, ...data, isComplete: false, startWorker: () => spawn({ data }) };
    // Everyone fetches every shard, in one order, so that no request tells the server what failed.
    const [articles, indexes] = [shards(ASSETS.articles), shards(ASSETS.indexes)];
    // The app would blank a page that it cannot draw yet.
    if (!container.querySelector("textarea")) host.articles = await articles;
    early.abort();
    wasm_bindgen.start(Object.assign(host, { dropped }));
    document.documentElement.classList.add("started");

    [data.articles, data.indexes] = await Promise.all([articles, indexes]);
    Object.assign(host, { articles: data.articles, isComplete: true });
    dispatchEvent(new Event("buildlore-complete"));
    document.documentElement.classList.add("complete");
  } catch (error) {
    const notice = Object.assign(document.createElement("p"), { className: "notice problem", role: "alert" });
    notice.textContent = `The diagnosis could not be loaded (${error}). Copy anything that you pasted, then reload.`;
    container.before(notice);
    return;
  }

  if (script && navigator.serviceWorker) {
    navigator.serviceWorker.addEventListener("message", ({ data: version }) => {
      if (!script.includes(version)) dispatchEvent(new Event("buildlore-update"));
    });
    navigator.serviceWorker.startMessages();
    // Both fail when the server is gone, and the page works on without them.
    const registration = await navigator.serviceWorker.register(`${root}sw.js`).catch(() => {});
    document.addEventListener("visibilitychange", () => document.hidden || registration?.update().catch(() => {}));
  }
})();
