// A static server that behaves like GitHub Pages, and a real Chromium.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, extname, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const DIST = join(ROOT, "dist");
export const BINARY = join(ROOT, "target/release/buildlore");
export const APP = join(ROOT, "target/web-app");

export const NO_HEADER = "main.c:1:10: fatal error: openssl/ssl.h: No such file or directory\n";
export const UNEXPLAINED = "/home/jo/main.c:3:7: error: the frobnicator 12 is upside down\n";
export const MAKE_FAILED = "make: *** [Makefile:2: all] Error 1\n";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };

/** @param {string | undefined} setting @param {string[]} names */
export function findProgram(setting, names) {
  const candidates = names.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)));
  const found = setting ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`install ${names[0]}`);
  return found;
}

export function launch() {
  return chromium.launch({ executablePath: findProgram(process.env.CHROMIUM, ["chromium", "chromium-browser", "google-chrome"]) });
}

/** Serves `folder` under a sub-path, and records every request. */
export async function serve(folder = DIST, base = "/some/project/") {
  /** @type {string[]} */
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(JSON.stringify([request.method, request.url, request.headers]));
    const path = (request.url ?? "").split("?")[0];
    const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
    const found = path.startsWith(base) && statSync(file, { throwIfNoEntry: false })?.isFile();
    response.writeHead(found ? 200 : 404, { "Content-Type": Object(TYPES)[found ? extname(file) : ".html"] ?? "application/octet-stream" });
    response.end(readFileSync(found ? file : join(folder, "404.html")));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${Object(server.address()).port}${base}`, requests, stop };
}

/** A scratch folder in which to run the binary. */
export function sandbox() {
  const folder = mkdtempSync(join(tmpdir(), "buildlore-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  /** @param {string} name */
  const path = (name) => join(folder, name);
  return {
    path,
    /** @param {string} name @param {string | Buffer} content */
    write(name, content) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content);
      return path(name);
    },
    /** @param {string[]} words */
    run: (...words) => execFileSync(BINARY, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28, env: {} }),
  };
}

/** Waits until the app has taken over the pre-rendered page, and has all its data. @param {import("playwright-core").Page} page */
export function started(page) {
  return page.waitForSelector("html.complete", { state: "attached" });
}

/** @param {import("playwright-core").Page} page @param {string} text */
export function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}
