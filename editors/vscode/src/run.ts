// The Run lens: executes a spec with `ltlc exec`, and shows how it went and the robot's paths.

import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

import type { Contents, Panel } from "./panel";
import { findLtlc } from "./server";

/** The part of a line of `ltlc exec --json` that is shown. */
interface Result {
  episodes: number;
  successes: number;
  violations: number;
  timeouts: number;
  mean_steps: number | null;
}

export async function run(panel: Panel, uri: string, spec: string): Promise<void> {
  const ltlc = findLtlc();
  const file = ltlc && (await save(vscode.Uri.parse(uri)));
  if (!ltlc || !file) return;
  const progress = {
    location: vscode.ProgressLocation.Notification,
    title: "Running the spec",
    cancellable: true,
  };
  await vscode.window.withProgress(progress, async (_, token) => {
    const stop = new AbortController();
    token.onCancellationRequested(() => {
      stop.abort();
    });
    const contents = await execute(ltlc, file, spec, stop.signal);
    if (token.isCancellationRequested) return;
    panel.reveal();
    panel.show(contents);
  });
}

/** `ltlc exec` reads from disk, so the source is saved, and whatever it might import. */
async function save(uri: vscode.Uri): Promise<vscode.Uri | undefined> {
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && /\.(ltl|toml)$/.test(document.uri.path)) await document.save();
  }
  return uri.scheme === "untitled" ? vscode.workspace.save(uri) : uri;
}

async function execute(
  ltlc: string,
  file: vscode.Uri,
  spec: string,
  signal: AbortSignal,
): Promise<Contents> {
  const settings = vscode.workspace.getConfiguration("ltlc.run", file);
  const policy = settings.get<string>("policy", "");
  const cwd = vscode.workspace.getWorkspaceFolder(file)?.uri.fsPath ?? dirname(file.fsPath);
  const scratch = await mkdtemp(join(tmpdir(), "ltlc-"));
  const plot = join(scratch, "paths.svg");
  const options = [
    `--spec=${spec}`,
    `--episodes=${settings.get("episodes", 10)}`,
    `--plot=${plot}`,
    "--json",
  ];
  if (policy) options.push(`--policy=${policy}`);
  try {
    const { stdout } = await promisify(execFile)(ltlc, ["exec", ...options, file.fsPath], {
      cwd,
      signal,
    });
    const image = `data:image/svg+xml;base64,${await readFile(plot, "base64")}`;
    return { heading: spec, remark: summary(JSON.parse(stdout) as Result), image };
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    return { heading: `${spec} did not run`, remark: stderr || message, drawing: "" };
  } finally {
    await rm(scratch, { recursive: true });
  }
}

function summary({ episodes, successes, violations, timeouts, mean_steps }: Result): string {
  const steps = mean_steps === null ? "" : `, in ${Math.round(mean_steps)} steps on average`;
  const failures =
    successes === episodes ? "" : ` Violations: ${violations}. Timeouts: ${timeouts}.`;
  return `${successes} of ${episodes} episodes succeeded${steps}.${failures}`;
}
