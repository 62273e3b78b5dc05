import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { Workbench } from "./workbench.mjs";

const code = new Workbench();
afterEach((t) => code.photographFailure(t));
after(() => code.stop());

const traces = () => ["own-zsdl.ran", "own-python.ran", "imported"].filter((name) => existsSync(code.path(name)));

async function completeInCall() {
  await code.open("witness.zspec.zsdl");
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("invariant new:\n  call: an");
  // The half-written invariant is marked once the server has seen it.
  await code.page.locator(".squiggly-error").first().waitFor();
  await code.page.keyboard.press("Control+Space");
}

test("an untrusted workspace can be edited, and runs nothing until it is trusted", async () => {
  code.write("own-zsdl", '#!/bin/sh\ntouch "$0.ran"\nexec "$ZSDL_BINARY" "$@"\n', { mode: 0o755 });
  code.write("own-python", '#!/bin/sh\ntouch "$0.ran"\nexec python3 "$@"\n', { mode: 0o755 });
  code.write("zsdl.toml", 'python = "./own-python"\nallow_write = ["."]\n');
  code.write(
    ".vscode/settings.json",
    JSON.stringify({ "zsdl.path": "./own-zsdl", "zsdl.python": "./own-python", "zsdl.introspection": true }),
  );
  // The palette hides the command, but a key still reaches it.
  code.write("../data/User/keybindings.json", '[{"key": "ctrl+alt+r", "command": "zsdl.runAtCursor"}]');
  await code.start({ untrusted: true });
  const { page } = code;

  await completeInCall();
  // The extension's own pyright reads the library, and does not run it.
  await code.suggestion("answer");
  await page.keyboard.press("Escape");
  await code.goTo("42");
  await page.keyboard.press("Control+Alt+r");
  await code.notification("Trust this workspace to run them").waitFor();
  assert.equal(await page.locator(".codelens-decoration a, .testing-run-glyph").count(), 0);
  assert.equal(await page.getByRole("tab", { name: /^Testing/ }).count(), 0);
  assert.deepEqual(traces(), []);

  // Once it is trusted, the same steps leave every trace.
  await code.reset();
  await code.command("Workspaces: Manage Workspace Trust");
  await page.getByRole("button", { name: /^Trust/ }).first().click();
  await page.getByRole("tab", { name: /^Testing/ }).waitFor();
  await code.reset();
  await completeInCall();
  await code.suggestion("answer");
  await code.lensAbove("invariant answer:", /Run/);
  assert.deepEqual(traces(), ["own-zsdl.ran", "own-python.ran", "imported"]);
});
