import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";
import { until, Workbench } from "./workbench.mjs";

const code = new Workbench();
let page;

before(async () => {
  await code.start();
  page = code.page;
});
afterEach(async (t) => {
  await code.photographFailure(t);
  await code.reset();
});
after(() => code.stop());

test("shows a diagnostic and applies its fix", async () => {
  await code.open("typo.zspec.zsdl");
  const squiggles = page.locator(".squiggly-error, .squiggly-warning");
  await squiggles.first().waitFor();
  await code.goTo("fucntion");
  await code.retry("the quick fix", async (timeout) => {
    await page.keyboard.press("Control+.");
    await page.locator(".action-widget .monaco-list-row.focused", { hasText: /function/ }).waitFor({ timeout });
  });
  await page.keyboard.press("Enter");
  await code.line("function: ceil").waitFor();
  await until("the diagnostics to go", async () => (await squiggles.count()) === 0);
});

test("completes a kind, with its required fields", async () => {
  await code.open("math.zspec.zsdl");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("invariant new:\nkind: python_call_rai");
  await code.suggestion("python_call_raises");
  await page.keyboard.press("Enter");
  await code.line(/^\s\skind:\spython_call_raises$/).waitFor();
  await code.line(/^\s\sexpected_exception:/).waitFor();
});

test("describes a kind on hover", async () => {
  await code.open("math.zspec.zsdl");
  await code.goTo("python_call_eq");
  await code.retry("the hover", async (timeout) => {
    await code.command("Show or Focus Hover");
    await page.locator(".monaco-hover:visible", { hasText: /python_call_eq.*expected/s }).waitFor({ timeout });
  });
});

test("formats", async () => {
  await code.open("typo.zspec.zsdl");
  await code.command("Format Document");
  await code.line(/^\s\sargs:\s\[0\.5\]$/).waitFor();
  await code.line(/^\s\sexpected:\s1$/).waitFor();
});

test("runs a passing and a failing invariant from their lenses", async () => {
  await code.open("math.zspec.zsdl");
  await code.clickLensAbove("invariant sqrt.negative:");
  await code.lensAbove("invariant sqrt.negative:", /passed/i);
  await page.locator(".testing-run-glyph.codicon-testing-passed-icon").first().waitFor();

  await code.clickLensAbove("invariant floor.negative:");
  await code.lensAbove("invariant floor.negative:", /failed/i);
  await page.locator(".testing-run-glyph.codicon-testing-failed-icon").first().waitFor();
  await page.locator(".squiggly-error").waitFor();

  await code.goTo("1.5");
  await page.keyboard.type("0");
  await code.showTests("floor");
  await code.testRow(/^floor\.negative \(Failed\).*outdated/).waitFor();
});

test("runs the row at the cursor, and no other", async () => {
  await code.open("math.zspec.zsdl");
  await code.goTo("coprime");
  await code.command("ZSDL: Run Invariant at Cursor");
  await code.showTests("gcd.");
  await code.testRow(/^gcd\.coprime \(Passed\)/).waitFor();
  await code.testRow(/^gcd\.shared \(Not yet run\)/).waitFor();
});

test("runs a spec from the Testing view, and shows a failure as a diff", async () => {
  await code.showTests("math");
  await code.clickInTestRow(/^math\.zspec/, "Run Test");
  await code.testRow(/^gcd\.shared \(Passed\)(?!.*outdated)/).waitFor();
  await code.testRow(/^floor\.negative \(Failed\)/).click();
  await code.command("Test: Peek Output");
  await page.locator(".test-output-peek .editor.original .view-line", { hasText: /^-1$/ }).waitFor();
  await page.locator(".test-output-peek .editor.modified .view-line", { hasText: /^-2$/ }).waitFor();
});

test("cancels a run, and leaves no process", async () => {
  await code.showTests("stall");
  await code.clickInTestRow(/^stall \(/, "Run Test");
  const pidFile = code.path("stalling");
  const pid = await until("the invariant to start", () => existsSync(pidFile) && Number(readFileSync(pidFile, "utf8")));
  await code.command("Test: Cancel Test Run");
  await until("its process to end", () => {
    try {
      return !process.kill(pid, 0);
    } catch (error) {
      return error.code === "ESRCH";
    }
  });
  assert.equal(await code.notification(/cancel/i).count(), 0);
});

test("names a library that is missing", async () => {
  await code.open("math.zspec.zsdl");
  await code.select("python_module(math)");
  await page.keyboard.insertText("python_module(no_such_module)");
  await code.command("ZSDL: Run All Invariants in File");
  await code.notification("no_such_module").waitFor();
  await code.command("Notifications: Clear All Notifications");
});

test("reruns on saving the library, in a continuous run", async () => {
  await code.showTests("answer");
  await code.clickInTestRow(/^answer \(/, "Turn on Continuous Run");
  await code.open("witness.py");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("answer = lambda: 41");
  await page.keyboard.press("Control+s");
  await code.testRow(/^answer \(Failed\)/).waitFor();
  await code.clickInTestRow(/^answer \(/, "Turn off Continuous Run");
});

test("lists a spec when it appears on disk, until it goes", async () => {
  await code.showTests("later");
  code.write("later.zspec.zsdl", readFileSync(code.path("math.zspec.zsdl"), "utf8").replace("spec: math", "spec: later"));
  await code.testRow(/^later\.zspec/).waitFor();
  rmSync(code.path("later.zspec.zsdl"));
  await code.testRow(/^later\.zspec/).waitFor({ state: "detached" });
});

test("shows the compiled JSON", async () => {
  await code.open("math.zspec.zsdl");
  await code.command("ZSDL: Show Compiled JSON");
  await code.line('"canonical_name": "math"').waitFor();
});

test("says what to do about a missing or broken program, and recovers", async () => {
  await code.open("math.zspec.zsdl");
  code.write(".vscode/settings.json", '{"zsdl.path": "./own zsdl"}');
  await code.notification(/own zsdl" was not found\. Correct the setting zsdl\.path/).waitFor();
  await page.locator(".codelens-decoration a").first().waitFor({ state: "detached" });

  code.write("own zsdl", '#!/bin/sh\necho "out of order" >&2\nexit 3\n', { mode: 0o755 });
  await code.command("ZSDL: Restart Server");
  await code.notification(/does not work: out of order\. Correct the setting/).waitFor();

  code.write("own zsdl", '#!/bin/sh\ntouch started\nexec "$ZSDL_BINARY" "$@"\n');
  await code.command("ZSDL: Restart Server");
  await code.lensAbove("invariant sqrt.negative:", /Run/);
  assert.ok(existsSync(code.path("started")));
});
