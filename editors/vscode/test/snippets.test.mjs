import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";

test("the snippets, as they come, make a spec that is clean, formatted and passes", (t) => {
  const cwd = mkdtempSync(path.join(tmpdir(), "zsdl-snippets-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const snippets = Object.values(JSON.parse(readFileSync(new URL("../snippets.json", import.meta.url), "utf8")));
  const text = snippets.map(({ body }) => body.join("\n").replace(/\$\{\d+:(.*?)\}/g, "$1")).join("\n");
  writeFileSync(path.join(cwd, "math.zspec.zsdl"), text);

  const zsdl = (...args) => execFileSync(process.env.ZSDL_BINARY, [...args, "."], { cwd, encoding: "utf8" });
  zsdl("check", "--strict");
  zsdl("fmt", "--check");
  assert.match(zsdl("verify"), new RegExp(`${snippets.length} passed, 0 failed`));
});
