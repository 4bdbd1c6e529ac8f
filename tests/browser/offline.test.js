import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { button, leads, open } from "./fixtures.js";
import { APP, DIST, NO_HEADER, UNEXPLAINED, paste, sandbox, serve, started } from "./harness.js";

const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

test("after one visit everything works with the server gone", async (t) => {
  const site = await serve();
  t.after(site.stop);
  const page = await open(t, site.url);
  await controlled(page);
  site.stop();
  await page.reload();
  await page.fill("textarea", NO_HEADER);
  await leads(page, "missing-header");
  await page.goto(`${site.url}e/disk-full/`);
  await page.getByRole("heading", { name: "Fix", exact: true }).waitFor();
  await page.fill("input[type=search]", "LNK2019");
  await page.waitForSelector("[data-entry]");
});

test("no request and no storage holds log text, and the policy binds the worker", async (t) => {
  const site = await serve();
  t.after(site.stop);
  const page = await open(t, null);
  const sent = [];
  page.context().on("request", (request) => sent.push(request.url() + (request.postData() ?? "")));
  await page.goto(site.url);
  await controlled(page);
  await paste(page, NO_HEADER.replace("ssl.h", "CANARY.h") + "error: CANARY\n");
  await button(page, "Copy report…").click();
  await page.locator(".report pre").waitFor();
  await page.getByRole("link", { name: "Open the entry" }).first().click();
  const stored = await page.evaluate(async () => [location.href, history.state, { ...localStorage }, { ...sessionStorage }, document.cookie, await indexedDB.databases()]);
  assert.doesNotMatch(JSON.stringify([site.requests, sent, stored]), /CANARY/);
  assert.deepEqual(sent.filter((url) => !url.replace("blob:", "").startsWith(new URL(site.url).origin)), []);

  const other = await serve();
  t.after(other.stop);
  await page.workers()[0].evaluate((url) => fetch(url, { mode: "no-cors" }).catch(() => {}), other.url);
  assert.deepEqual(other.requests, []);
  page.errors.length = 0;
});

test("an old tab survives a deployment, and the update never loses its log", async (t) => {
  const box = sandbox();
  const deploy = (title) => {
    box.write("buildlore.toml", `[site]\ntitle = "${title}"`);
    box.run("build", "--app", APP);
  };
  deploy("Old");
  const site = await serve(box.path("dist"));
  t.after(site.stop);
  const page = await open(t, site.url);
  await controlled(page);
  await page.evaluate(() => caches.open("another site's"));
  await paste(page, NO_HEADER);
  deploy("New");
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  const [tab] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link", { name: "Open it in a new tab" }).click()]);
  assert.equal(await tab.textContent(".brand"), "New");
  await leads(page, "missing-header");
  await paste(page, UNEXPLAINED);
  await page.waitForSelector("[data-verdict=unknown]");
  assert.equal((await page.evaluate(() => caches.keys())).length, 2);
});

test("the site is installable", async (t) => {
  const page = await open(t);
  const { installabilityErrors } = await (await page.context().newCDPSession(page)).send("Page.getInstallabilityErrors");
  // A test's browser context is a private one, in which nothing can be installed.
  assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
  const { errors, data } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data).display], [[], "standalone"]);
});

test("the single file does it all from file://", async (t) => {
  const address = pathToFileURL(sandbox().write("buildlore.html", readFileSync(`${DIST}/buildlore.html`))).href;
  const page = await open(t, address, { offline: true });
  await paste(page, NO_HEADER);
  await page.getByRole("link", { name: "Open the entry" }).click();
  await page.goBack();
  await leads(page, "missing-header");
  await page.fill("input[type=search]", "-lssl");
  await page.reload();
  await started(page);
  await page.waitForSelector('[data-entry="library-not-found"]');
});

test("a verdict needs no shard, and every visitor then asks for the same ones", async (t) => {
  const asked = [];
  for (const [log, entry] of [[NO_HEADER, "missing-header"], ["configure: error: Please install intltool.\n", "named-dependency-missing"]]) {
    const page = await open(t, null);
    const site = await serve();
    t.after(site.stop);
    const held = [];
    await page.route(/(articles|index)\.bin$/, (route) => held.push(route));
    await page.goto(site.url);
    await page.waitForSelector("html.started", { state: "attached" });
    await paste(page, log);
    await page.getByText("Loading the advice…").first().waitFor();
    assert.equal(await page.locator("[data-verdict=known]").count(), Number(entry === "missing-header"));
    assert.equal(await page.locator("[data-verdict=unknown]").count(), 0);
    asked.push(held.map((route) => new URL(route.request().url()).pathname));
    await Promise.all(held.map((route) => route.continue()));
    await page.getByText("sudo apt install").first().waitFor();
    await leads(page, entry);
  }
  assert.deepEqual(asked[0], asked[1]);
});

test("an edit to an entry's advice changes few of the files that a visitor holds", () => {
  const box = sandbox();
  const assets = (fix) => {
    box.write("kb/team/frob.md", `\`\`\`toml\npatterns = ['frobnicator is upside']\nsources = ["https://example.org/"]\n\`\`\`\n# Frob\n\nIt is over.\n\n## Fix\n\n${fix}\n\n## Examples\n\n\`\`\`log\nerror: frobnicator is upside down\n\`\`\`\n`);
    box.run("build", "--kb", "kb", "--app", APP);
    return readdirSync(box.path("dist/assets"), { recursive: true }).filter((path) => path.includes("."));
  };
  const [before, after] = [assets("Turn it."), assets("Flip it.")];
  // Its area's articles, the search index, and the script that lists them.
  assert.deepEqual(after.filter((path) => !before.includes(path)).map((path) => basename(path)).sort(), ["app.js", "articles.bin", "articles.bin"]);
});

test("the site keeps to its size budgets", (t) => {
  const gzipped = (...paths) => paths.reduce((sum, path) => sum + gzipSync(readFileSync(`${DIST}/${path}`)).length, 0);
  const all = readdirSync(`${DIST}/assets`, { recursive: true }).filter((path) => path.includes("."));
  const assets = (names) => all.filter((path) => names.test(path)).map((path) => `assets/${path}`);
  const largestEntry = Math.max(...readdirSync(`${DIST}/e`).map((id) => gzipped(`e/${id}/index.html`)));
  for (const [name, bytes, budget] of [
    ["the largest entry page", largestEntry + gzipped(...assets(/style\.css/)), 25_000],
    ["worker wasm", gzipped(...assets(/worker\.wasm/)), 420_000],
    ["before the first verdict", gzipped("index.html", ...assets(/\.(css|svg|js|wasm)$|rules\.bin/)), 1_000_000],
    ["offline use", gzipped("index.html", "sw.js", "manifest.webmanifest", ...assets(/./)), 4_000_000],
  ]) {
    t.diagnostic(`${name}: ${bytes} bytes`);
    assert.ok(bytes <= budget, `${name}: ${bytes} bytes, over ${budget}`);
  }
});
