// Real VS Code in a real browser, on this machine alone, with the packaged extension installed.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { chromium, type Page } from "playwright-core";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "ltlc.run.episodes": 4,
};

/** Opens a new, untrusted workspace with these files. All is cleared away when the test ends. */
export async function openWorkbench(
  t: TestContext,
  files: Record<string, string>,
): Promise<{ page: Page; workspace: string }> {
  const root = mkdtempSync(join(tmpdir(), "ltlc-"));
  const workspace = join(root, "robot");
  const write = (path: string, text: string) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o755 });
  };
  for (const [name, text] of Object.entries(files)) write(join(workspace, name), text);
  write(join(root, "data/User/settings.json"), JSON.stringify(SETTINGS));

  const profile = [
    `--config=${root}/config.yaml`,
    `--user-data-dir=${root}/data`,
    `--extensions-dir=${root}/extensions`,
  ];
  // With VSCODE_CLI it keeps this PATH, and does not ask a login shell for one.
  const env = { ...process.env, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: root };
  execFileSync("code-server", [...profile, "--install-extension", resolve("ltlc.vsix")], { env });
  const offline = [
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
  ];
  const server = spawn("code-server", [...profile, ...offline], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  t.after(async () => {
    if (server.pid !== undefined && server.exitCode === null) {
      process.kill(-server.pid, "SIGKILL");
      await once(server, "exit");
    }
    rmSync(root, { recursive: true, maxRetries: 5 });
  });

  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"],
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 680 } });
  page.setDefaultTimeout(90_000);
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address === undefined) continue;
    server.stdout.resume();
    await page.goto(`${address}?folder=${encodeURIComponent(workspace)}`);
    return { page, workspace };
  }
  throw new Error("code-server ended before it listened");
}
