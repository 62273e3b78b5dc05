// Debugs with the js-debug inside VS Code and the debugpy of DEBUG_PYTHON. SCREENSHOT names a file for the picture in the manual.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { fromMake, until, Workbench } from "./workbench.mjs";

const code = new Workbench();
let page;

before(async () => {
  await code.start({
    settings: {
      "zsdl.python": fromMake("DEBUG_PYTHON"),
      "debug.openDebug": "openOnDebugBreak",
      "testing.automaticallyOpenTestResults": "neverOpen",
      "workbench.colorTheme": "Default Dark Modern",
    },
  });
  page = code.page;
});
afterEach(async (t) => {
  await code.photographFailure(t);
  await code.command("Remove All Breakpoints");
  await code.reset();
});
after(() => code.stop());

async function breakAt(file, text) {
  await code.open(file);
  await code.goTo(text);
  await page.keyboard.press("F9");
  await page.locator(".editor-instance .cgmr[class*=codicon-debug-breakpoint]").first().waitFor();
}

/** Waits until the debugger has stopped on the line that holds the text. */
function stoppedAt(text) {
  return until(`a stop at "${text}"`, async () => {
    const marks = page.locator(".editor-instance .debug-top-stack-frame-line");
    const lines = page.locator(".editor-instance .view-line", { hasText: text });
    const tops = (found) => found.evaluateAll((elements) => elements.map((element) => Math.round(element.getBoundingClientRect().top)));
    const [mark] = await tops(marks);
    return (await tops(lines)).includes(mark);
  });
}

/** Lets the run go on to its end. The session is over before the spec is opened, since its last stop could still take the focus. */
async function continueToPass(spec, invariant) {
  await page.keyboard.press("F5");
  await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
  await code.open(spec);
  await code.lensAbove(invariant, /passed/);
}

function variable(name, value) {
  return page.locator(".debug-variables .monaco-list-row", { hasText: new RegExp(`^\\s*${name}\\s*[=:]\\s*${value}`) }).waitFor();
}

async function evaluate(expression, value) {
  await code.command("Debug Console: Focus on Debug Console View");
  await page.locator(".repl-input-wrapper .monaco-editor").click();
  await page.keyboard.insertText(expression);
  await page.keyboard.press("Enter");
  await page.locator(".repl .evaluation-result", { hasText: value }).waitFor();
}

test("debugs Python from the lens, in the steps and in the library", async () => {
  await breakAt("tally.py", "return divide");
  await breakAt("tally.zspec.zsdl", "each = share");
  await code.clickLensAbove("invariant evenly:", /^Debug$/);
  await stoppedAt("each = share");
  await variable("bill", "21");

  await page.keyboard.press("F11");
  await stoppedAt('print("sharing"');
  await page.keyboard.press("F5");
  await stoppedAt("return divide");
  await variable("doubled", "42");
  assert.doesNotMatch(await page.locator(".debug-call-stack").innerText(), /zsdl_/);
  assert.equal(await code.notification(/skipped/).count(), 0);
  if (process.env.SCREENSHOT) {
    await page.screenshot({ path: process.env.SCREENSHOT });
  }

  await continueToPass("tally.zspec.zsdl", "invariant evenly:");
});

test("debugs Node from the Testing view, in the steps and in the library", async () => {
  await breakAt("greet.js", "return `HELLO");
  await breakAt("greet.zspec.zsdl", 'who = "ada"');
  await code.showTests("loudly");
  await code.clickInTestRow(/^loudly/, "Debug Test");
  await stoppedAt('who = "ada"');

  await page.keyboard.press("F10");
  await stoppedAt("said = greet");
  await evaluate("who", "'ada'");
  await page.keyboard.press("F11");
  await stoppedAt("const loud");
  await page.keyboard.press("F5");
  await stoppedAt("return `HELLO");
  await variable("loud", "'ADA'");

  await continueToPass("greet.zspec.zsdl", "invariant loudly:");
});

test("debugs from the gutter, and runs on after Disconnect", async () => {
  await breakAt("greet.zspec.zsdl", "call: greet(null)");
  await code.retry("the gutter's menu", async (timeout) => {
    await page.locator(".editor-instance .testing-run-glyph").last().click({ button: "right", timeout });
    await page.getByRole("menuitem", { name: "Debug Test" }).hover({ timeout });
  });
  await page.keyboard.press("Enter");
  await stoppedAt("call: greet(null)");
  await code.command("Debug: Disconnect");
  await code.lensAbove("invariant nameless:", /failed/);
});

test("follows a failure's stack into the library", async () => {
  await code.open("tally.zspec.zsdl");
  await code.clickLensAbove("invariant nobody:");
  await code.lensAbove("invariant nobody:", /failed/);
  await code.goTo("share(5, 0)");
  await code.command("Test: Peek Output");
  const frame = page.locator(".test-output-peek .multiCallStackFrame", { hasText: "divide" }).first();
  await frame.getByLabel(/Open File/).click();
  await page.locator('.editor-instance .monaco-editor.focused[data-uri$="/tally.py"]').waitFor();
  await page.locator(".statusbar-item", { hasText: /^Ln 11,/ }).waitFor();
});

test("shows what a passing invariant printed", async () => {
  await code.open("tally.zspec.zsdl");
  await code.goTo("invariant evenly:");
  await code.command("ZSDL: Run Invariant at Cursor");
  await page.locator(".editor-instance .test-message-inline-content", { hasText: /sharing.21/ }).waitFor({ state: "attached" });
});

test("shows strength by function, and drafts cases for one", async () => {
  await code.open("tally.zspec.zsdl");
  await code.command("ZSDL: Measure Strength");
  const report = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await report.getByText("divide").first().waitFor();
  await code.command("View: Close Editor");

  await code.open("tally.zspec.zsdl");
  await code.command("ZSDL: Draft Cases…");
  await page.locator(".quick-input-widget", { hasText: "Draft cases" }).getByText("whole library").waitFor();
  await page.keyboard.insertText("divide");
  await page.keyboard.press("Enter");
  await code.notification(/Added \d+ rows?/).waitFor();
});

test("checks parity with a port, and shows the report", async () => {
  code.write("port.py", "def divide(amount, parts):\n    return amount // parts\n");
  await code.open("tally.zspec.zsdl");
  await code.command("ZSDL: Check Parity…");
  await page.locator(".quick-input-widget").getByText("backend of the port").waitFor();
  await page.keyboard.insertText("python_module(port)");
  await page.keyboard.press("Enter");
  const report = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await report.locator("body", { hasText: /divide.*share|share.*divide/s }).waitFor();
});
