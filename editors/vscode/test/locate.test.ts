import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";

import { locate } from "../src/locate";

void test("ltlc is found by the setting, on PATH or in a trusted .venv", (t) => {
  const root = mkdtempSync(join(tmpdir(), "ltlc-"));
  t.after(() => {
    rmSync(root, { recursive: true });
  });
  const program = (path: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), "", { mode: 0o755 });
    return join(root, path);
  };
  const [onPath, inVenv, built] = [
    program("bin/ltlc"),
    program(".venv/bin/ltlc"),
    program("out/ltlc"),
  ];
  const trusted = { setting: "", searchPath: dirname(onPath), trustedFolders: [root] };
  const untrusted = { setting: "", searchPath: "", trustedFolders: [] };

  assert.equal(locate(trusted), onPath);
  assert.equal(locate({ ...trusted, searchPath: "" }), inVenv);
  assert.equal(locate({ ...trusted, setting: "${workspaceFolder}/out/ltlc" }), built);
  assert.equal(locate({ ...trusted, setting: "out/missing" }), undefined);
  assert.equal(locate({ ...untrusted, setting: built }), built);
  assert.equal(locate({ ...untrusted, setting: relative(".", built) }), undefined);
  assert.equal(locate({ ...untrusted, searchPath: relative(".", dirname(built)) }), undefined);
});
