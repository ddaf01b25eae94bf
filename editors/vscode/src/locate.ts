// Finds the `ltlc` to run. Nothing in a workspace has a say in that until it is trusted.

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";

export interface Surroundings {
  /** The setting `ltlc.path`. VS Code leaves out an untrusted workspace's value. */
  setting: string;
  /** The variable PATH. */
  searchPath: string;
  /** The folders of the workspace, if it is trusted; otherwise none. */
  trustedFolders: string[];
}

const onWindows = process.platform === "win32";

/** The absolute path of `ltlc`: by the setting if there is one, else on PATH, else in a `.venv`. */
export function locate({ setting, searchPath, trustedFolders }: Surroundings): string | undefined {
  const name = onWindows ? "ltlc.exe" : "ltlc";
  const onPath = (file: string) => searchPath.split(delimiter).map((folder) => join(folder, file));
  const inWorkspace = (...path: string[]) =>
    trustedFolders.map((folder) => resolve(folder, ...path));
  const chosen = setting
    .replace(/^~(?=[/\\])/, homedir)
    .replace(/^\$\{workspaceFolder\}[/\\]/, "./");
  const candidates =
    chosen === ""
      ? [...onPath(name), ...inWorkspace(".venv", onWindows ? "Scripts" : "bin", name)]
      : /[/\\]/.test(chosen)
        ? [chosen, ...inWorkspace(chosen)]
        : onPath(chosen);
  // A relative path, in the setting or on PATH, could lead into the workspace.
  return candidates.filter(isAbsolute).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
