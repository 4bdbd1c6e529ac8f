// What `site` defines in front of each script.
declare const ASSETS: { page: string; worker: string; core: string; articles: string[]; indexes: string[]; workerScript: string };
declare const RELEASE: { version: string; files: string[]; shell: string };
declare const wasm_bindgen: {
  (source: { module_or_path: Promise<Response> | WebAssembly.Module }): Promise<unknown>;
  unpack(packed: Uint8Array): Uint8Array;
  start(...parts: object[]): (message: unknown[]) => void;
};
