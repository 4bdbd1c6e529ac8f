import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { button, clipboard, file, leads, open, site } from "./fixtures.js";
import { DIST, MAKE_FAILED, NO_HEADER, UNEXPLAINED, paste, sandbox } from "./harness.js";

test("a pasted log gets its fix, which can be copied", async (t) => {
  const page = await open(t);
  await page.evaluate((log) => navigator.clipboard.writeText(log), `cc main.c\n${NO_HEADER}${MAKE_FAILED}`);
  await page.locator("textarea").press("Control+V");
  await leads(page, "missing-header");
  assert.match(await page.textContent(".lead .quote mark"), /openssl\/ssl\.h/);
  assert.match(await page.textContent("[role=status].unseen"), /Known failure/);
  await button(page, "Copy").first().click();
  assert.equal(await clipboard(page), "sudo apt install libssl-dev");
  await page.getByText("Other systems").click();
  await page.getByText("sudo dnf install openssl-devel").waitFor();
});

test("every example of every entry gets the same answer in wasm as in the terminal", async (t) => {
  const { entries } = JSON.parse(readFileSync(`${DIST}/entries.json`));
  const logs = entries.flatMap((entry) => entry.examples.map((example) => example.log));
  const box = sandbox();
  logs.forEach((log, index) => box.write(`logs/${String(index).padStart(5, "0")}`, log));
  const expected = box.run("scan", "--format=json", "logs").trim().split("\n").map(JSON.parse);
  const page = await open(t);
  await page.setInputFiles("input[type=file]", expected.map((answer) => box.path(answer.file)));
  await page.waitForSelector(".logs");
  const listed = await page.$$eval(".logs button", (rows) => rows.map(({ children: [name, title] }) => [name.textContent, name.classList[1], title.textContent]));
  const actual = new Map(listed.map(([name, ...answer]) => [`logs/${name}`, answer]));
  for (const { file, verdict, findings: [first] } of expected) {
    const [shownVerdict, shownTitle] = actual.get(file);
    assert.equal(shownVerdict, verdict, file);
    if (first && first.role !== "harmless") assert.equal(shownTitle, first.title, file);
  }
});

test("each sample is a known failure", async (t) => {
  const page = await open(t);
  for (const name of await page.locator(".samples button").allTextContents()) {
    await button(page, name).click();
    await page.waitForSelector("[data-verdict=known]");
    await button(page, "Clear").click();
  }
});

test("several files list the failure first, and bad ones get a message", async (t) => {
  const page = await open(t);
  const utf16 = Buffer.from(`\ufeffcc main.c\r\n${NO_HEADER}`, "utf16le");
  await page.setInputFiles("input[type=file]", [file("fine.log", "done\n"), file("empty.log", ""), file("a.out", "\x7fELF\x02\x01\x01\0\x03"), file("bad.log.gz", gzipSync(utf16))]);
  await leads(page, "missing-header");
  assert.match(await page.textContent("[role=alert]"), /empty\.log is empty.*a\.out is a binary file/);
  await page.locator('.row[data-line="2"]', { hasText: "openssl/ssl.h" }).waitFor();
  await page.getByRole("button", { name: /fine\.log/ }).click();
  await page.waitForSelector("[data-verdict=clean]");
});

test("the zip of a run leads with the job that failed, and damaged archives are refused", async (t) => {
  const box = sandbox();
  box.write("0_lint.txt", "done\n");
  box.write("1_build.txt", `cc main.c\n${NO_HEADER}`);
  const zip = execSync("git init -q && git add . && git archive --format=zip $(git write-tree)", { cwd: box.path("") });
  const bomb = Buffer.concat(Array(64).fill(gzipSync(Buffer.alloc(8 << 20, "a"))));
  const page = await open(t);
  await page.setInputFiles("input[type=file]", [file("cut.zip", zip.subarray(0, 100)), file("bomb.gz", bomb), file("run.zip", zip)]);
  await page.locator('.row.selected[data-line="2"]', { hasText: "openssl" }).waitFor();
  assert.deepEqual(await page.locator(".logs .name").allTextContents(), ["run.zip/1_build.txt", "run.zip/0_lint.txt"]);
  assert.match(await page.textContent("[role=alert]"), /cut\.zip is a damaged.*bomb\.gz expands to more than/);
});

test("an error at the end of a 200 MB line is found", async (t) => {
  const page = await open(t);
  await page.setInputFiles("input[type=file]", sandbox().write("line.log", "word ".repeat(40_000_000) + NO_HEADER));
  await leads(page, "missing-header");
  await page.getByText("(the line goes on)").waitFor();
});

test("a dropped file is scanned, and a file that has gone gets a message", async (t) => {
  const page = await open(t, `${site.url}e/disk-full/`);
  await page.evaluate((log) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([log], "build.log"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, NO_HEADER);
  await leads(page, "missing-header");

  const path = sandbox().write("gone.log", "done\n");
  await page.setInputFiles("input[type=file]", path);
  await page.waitForSelector("[data-verdict=clean]");
  rmSync(path);
  await page.setInputFiles("#good-file", file("good.log", "done\n"));
  assert.match(await page.textContent("[role=alert]"), /gone\.log (could not be read|is empty)/);
});

test("a paste made before the wasm has loaded is kept", async (t) => {
  const page = await open(t, null, { serviceWorkers: "block" });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  await page.goto(site.url, { waitUntil: "domcontentloaded" });
  await page.fill("textarea", NO_HEADER);
  release();
  await leads(page, "missing-header");
  assert.equal(await page.inputValue("textarea"), NO_HEADER);
});

test("a long scan shows progress, can be cancelled, and can be run again", async (t) => {
  const page = await open(t);
  await page.setInputFiles("input[type=file]", sandbox().write("flood.log", NO_HEADER.repeat(1_000_000)));
  await page.waitForSelector('progress:not([value="0"])');
  await button(page, "Cancel").click();
  assert.match(await page.textContent("[role=alert]"), /cancelled/);
  await button(page, "Scan again").click();
  await page.getByText("Seen 1,000,000 times").waitFor();
});

test("the page recovers when its worker dies", async (t) => {
  const page = await open(t);
  await paste(page, NO_HEADER);
  await leads(page, "missing-header");
  await page.workers()[0].evaluate(() => setTimeout(() => reportError(new Error("killed"))));
  await button(page, "Scan again").click();
  await leads(page, "missing-header");
  page.errors.length = 0;
});

test("the viewer reaches, steps through and searches a million lines", async (t) => {
  const lines = Array.from({ length: 1_000_000 }, (_, index) => `step ${index + 1} done\n`);
  Object.assign(lines, { 699_999: NO_HEADER, 999_989: MAKE_FAILED });
  const page = await open(t);
  await page.setInputFiles("input[type=file]", sandbox().write("long.log", lines.join("")));
  const selected = (line, hasText) => page.locator(`.row.selected[data-line="${line}"]`, { hasText }).waitFor();
  await selected(700_000, "openssl");
  await button(page, "Next error").click();
  await selected(999_990, "make");
  await page.fill("#find", "STEP 123456 ");
  await selected(123_456, "step 123456 done");
  await button(page, "Show line 700000 in the log").click();
  await selected(700_000, "openssl");
  await page.keyboard.press("Shift+ArrowDown");
  await button(page, "Draft an entry from lines 700000–700001").waitFor();
  await page.locator(".scroller").evaluate((scroller) => scroller.scrollTo(0, 1e9));
  await page.getByText("step 1000000 done").waitFor();
  assert.ok((await page.locator(".row").count()) < 100);
  assert.equal(await page.locator(".strip :not(.view)").count(), 2);
});

test("comparing with a good log sinks old errors and lists changed tools", async (t) => {
  const page = await open(t);
  await paste(page, `gcc version 12.1.0\n${NO_HEADER}${UNEXPLAINED}`);
  await leads(page, "missing-header");
  await page.setInputFiles("#good-file", file("good.log", `gcc version 11.4.0\n${NO_HEADER}`));
  await page.waitForSelector("[data-verdict=unknown]");
  assert.equal(await page.textContent(".changes"), "GCC: 11.4.0 → 12.1.0");
});

test("an unknown failure offers a web search with nothing private, and the terminal's report", async (t) => {
  const log = `/home/jo/main.c:3:7: error: linker plugin 3f9a1c0b77 in /home/jo/lib refused TOKEN=abc123 for 1.3.27642.40\n`;
  const page = await open(t);
  await paste(page, log);
  const href = await page.getByRole("link", { name: /Search the web/ }).getAttribute("href");
  assert.equal(new URL(href).searchParams.get("q"), "error: linker plugin in refused for 1.3.27642.40");
  assert.equal(await page.locator(".answer .results li").count(), 0);
  await button(page, "Copy report…").click();
  await page.locator(".report .copyable button").click();
  const box = sandbox();
  assert.equal((await clipboard(page)).trim(), box.run("scan", "--format=markdown", box.write("log", log)).trim());
  assert.doesNotMatch(await clipboard(page), /abc123|\/jo\//);
});

test("a reworded message gets the nearest entries", async (t) => {
  const page = await open(t);
  await paste(page, "error: git detected some dubious ownership of the repository\n");
  assert.match(await page.locator(".answer .results li a").first().getAttribute("href"), /dubious-ownership/);
});

test("markup in a log stays text", async (t) => {
  const page = await open(t);
  await paste(page, `main.c:1:1: error: <img src=x onerror=alert(1)> <script>alert(1)</script>\n`);
  await page.locator(".row", { hasText: "<img src=x" }).waitFor();
  assert.equal(await page.locator("main img, main script").count(), 0);
});

test("the commands follow the system that the log shows, or the one that is chosen", async (t) => {
  const page = await open(t);
  await paste(page, `gcc (GCC) 14.2.1 (Red Hat 14.2.1-3)\n${NO_HEADER}`);
  await page.getByText("sudo dnf install openssl-devel").waitFor();
  await page.getByLabel("Commands for").selectOption("alpine");
  await page.getByText("apk add openssl-dev").waitFor();
  await button(page, "Copy report…").click();
  assert.match(await page.textContent(".report pre"), /apk add/);
});
