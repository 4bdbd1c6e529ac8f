import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { button, leads, open } from "./fixtures.js";
import { APP, BINARY, MAKE_FAILED, UNEXPLAINED, paste, sandbox, started } from "./harness.js";

const REPOSITORY = "https://github.example.org/team/lore";
const LOG = `cc main.c\n${UNEXPLAINED}${MAKE_FAILED}`;

async function teamSite(t) {
  const box = sandbox();
  box.write("buildlore.toml", `kb = ["kb"]\n[site]\nrepository = "${REPOSITORY}"`);
  box.write("kb/README.md", "Our entries");
  const server = spawn(BINARY, ["serve", "--app", APP, "--port", "0"], { cwd: box.path(""), env: {} });
  t.after(() => server.kill());
  const said = async () => String(await once(server.stdout, "data"));
  const page = await open(t, (await said()).match(/http\S+/)[0]);
  await paste(page, LOG);
  return { box, page, said };
}

test("an unknown log becomes a draft, passes check, and is then diagnosed", async (t) => {
  const { box, page, said } = await teamSite(t);
  await button(page, "Draft an entry").click();
  assert.equal(await page.inputValue("#draft-pattern"), String.raw`error: the frobnicator \d+ is upside down`);
  assert.doesNotMatch(await page.inputValue("#draft-example"), /\/jo\//);
  await page.fill("#draft-pattern", "frobnicator (");
  await page.getByText("unclosed group").waitFor();
  await page.fill("#draft-pattern", String.raw`frobnicator \d+ is upside down`);
  await page.getByText("It matches line 2 and is the first answer").waitFor();
  const fields = { id: "frobnicator", title: "The frobnicator is upside down", summary: "Turn it over.", fix: "Run `frob --flip`.", source: "https://example.org/" };
  for (const [name, text] of Object.entries(fields)) await page.fill(`#draft-${name}`, text);

  const proposal = new URL(await page.getByRole("link", { name: "Propose it on GitHub" }).getAttribute("href"));
  assert.equal(proposal.searchParams.get("filename"), "kb/build/frobnicator.md");
  assert.match(proposal.searchParams.get("value"), /Turn it over/);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  const rebuilt = said();
  await download.saveAs(box.path(`kb/build/${download.suggestedFilename()}`));
  assert.match(await rebuilt, /Rebuilt/);
  assert.match(box.run("check"), /1 entry checked, 0 problems/);

  await page.reload();
  await started(page);
  await paste(page, LOG);
  await leads(page, "frobnicator");
  assert.doesNotMatch(await page.getByRole("link", { name: "This was wrong" }).first().getAttribute("href"), /upside/);
  await page.getByRole("link", { name: "Open the entry" }).first().click();
  assert.equal(await page.getByRole("link", { name: "Edit", exact: true }).getAttribute("href"), `${REPOSITORY}/edit/main/kb/build/frobnicator.md`);
});

test("what is typed or pasted into the form is redacted before it can be sent", async (t) => {
  const { page } = await teamSite(t);
  await button(page, "Draft an entry").click();
  await page.fill("#draft-fix", "I ran `DB_PASSWORD=sunshine make` in /home/jsmith/src.");
  await page.getByText("may be private").waitFor();
  const sent = (await page.getByRole("link", { name: "Propose it on GitHub" }).getAttribute("href")) + (await page.textContent(".editor pre"));
  assert.match(sent, /DB_PASSWORD=<secret> make/);
  assert.doesNotMatch(sent, /sunshine|jsmith/);
});

test("a draft from selected lines survives browsing and a link that is too long", async (t) => {
  const { page } = await teamSite(t);
  await page.click('[data-line="1"] .number');
  await page.click('[data-line="2"] .number', { modifiers: ["Shift"] });
  await button(page, "Draft an entry from lines 1–2").click();
  await page.fill("#draft-fix", "A long fix. ".repeat(600));
  await page.getByRole("link", { name: "Browse" }).click();
  await page.goBack();
  await page.getByText("too long for a link").waitFor();
  assert.ok((await page.getByRole("link", { name: "Propose it on GitHub" }).getAttribute("href")).length < 200);
  assert.match(await page.textContent(".editor pre"), /A long fix[\s\S]*cc main\.c\n.*frobnicator/);
});
