import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openWorkbench } from "./workbench";

const TASK = `env "ant16_open";

atom store = room(0,2);
atom tower = room(2,2);
atom pit = inside(1,1);

spec fetch = F (store & F tower) & G !pit;

test fetch accepts [{room(0,1)}, {store}, {tower}];
`;

/** What the workspace would like to have run in place of ltlc. It leaves a mark if it is. */
const DECOY = '#!/bin/sh\ntouch "$0.ran"\n';

void test("a spec is written, mended, drawn and run", { timeout: 600_000 }, async (t) => {
  const { page, workspace } = await openWorkbench(t, {
    "task.ltl": TASK,
    ".vscode/settings.json": JSON.stringify({ "ltlc.path": "./decoy" }),
    decoy: DECOY,
  });
  const { keyboard } = page;
  const screenshot = async (name: string) => {
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, name) });
  };
  const lens = (title: string) => page.locator(".codelens-decoration").getByText(title).first();
  const panel = page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
  const append = async (text: string) => {
    await page.locator(".view-line", { hasText: /^spec/ }).click();
    for (const key of ["End", "ArrowLeft"]) await keyboard.press(key);
    await keyboard.type(text);
    await keyboard.press("Escape");
  };

  await page.getByRole("treeitem", { name: "task.ltl" }).dblclick();
  await lens("Test passed").waitFor();
  await keyboard.press("Control+B");

  await t.test("a contradiction gets its diagnostic as it is typed", async () => {
    await append(" & G !tower");
    await page.locator(".squiggly-error").first().waitFor();
    await lens("Test failed").waitFor();
    await keyboard.press("Control+Home");
    await keyboard.press("F8");
    await page.locator(".marker-widget", { hasText: "no run can satisfy `fetch`" }).waitFor();
    await screenshot("editor-diagnostic.png");
    await keyboard.press("Escape");
    await append("");
    for (let left = " & G !tower".length; left > 0; left--) await keyboard.press("Backspace");
    await lens("Test passed").waitFor();
  });

  await t.test("a quick fix removes a part that has no effect", async () => {
    await append(" & F store");
    await page.locator(".squiggly-warning").waitFor();
    await keyboard.press("Control+.");
    await page.locator(".action-widget").getByText("Remove").waitFor();
    await keyboard.press("Enter");
    await page.locator(".squiggly-warning").waitFor({ state: "detached" });
  });

  await t.test("the preview follows the text", async () => {
    await lens("Show automaton").click();
    await panel.getByText("Automaton: 3 states").waitFor();
    await screenshot("editor-preview.png");
    await append(" & F room(0,1)");
    await panel.getByText("Automaton: 6 states").waitFor();
  });

  await t.test("Run shows how it went, and the robot's paths", async () => {
    await lens("Run").click();
    await panel.getByText("4 of 4 episodes succeeded").waitFor();
    await panel.getByAltText("The robot's paths").waitFor();
    await screenshot("editor-run.png");
    assert.equal(
      readFileSync(join(workspace, "task.ltl"), "utf8"),
      TASK.replace("!pit", "!pit & F room(0,1)"),
    );
  });

  assert.ok(!existsSync(join(workspace, "decoy.ran")), "an untrusted workspace chose the binary");
});
