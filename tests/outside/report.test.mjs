import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(new URL("../../editors/vscode/", import.meta.url))("playwright-core");

test("the report replays a failure among a thousand episodes", async (t) => {
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-gpu"],
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 820 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(pathToFileURL(process.env.REPORT).href);
  const count = (selector) => page.locator(selector).count();

  const [name, success, interval] = await page.locator("tr.chosen td").allTextContents();
  const [low, high] = interval.split(" to ").map(parseFloat);
  assert.equal(name, '</script><b>a"b');
  assert.equal(await count("b"), 0);
  assert.ok(low < parseFloat(success) && parseFloat(success) < high && high - low < 7, interval);

  const listed = await page.locator("option").allTextContents();
  assert.equal(listed.length, 1000);
  const isSuccess = listed.map((text) => text.includes("success"));
  assert.ok(isSuccess.lastIndexOf(false) + 1 === isSuccess.indexOf(true) && !isSuccess[0]);
  assert.equal(await page.textContent("#why"), "Step 60 broke F[0,60] blue");
  assert.equal(await count("#automaton.broken .lit"), 1);
  assert.equal(await page.textContent("#subgoal"), "reach blue avoiding green");

  await page.locator("#time").fill("30");
  assert.equal(await page.textContent("#subgoal"), "reach blue avoiding green");
  assert.deepEqual([await count(".reach"), await count(".avoid"), await count(".lit")], [2, 2, 1]);
  assert.equal(await count(".broken"), 0);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await page.click("#play");
  await page.getByText("step 60 of 60").waitFor();

  await page.getByRole("button", { name: "easy" }).click();
  await page.selectOption("#episodes", { index: 999 });
  assert.deepEqual([await page.textContent("#labels"), await page.textContent("#why")], ["yellow", ""]);
  assert.deepEqual(errors, []);
});
