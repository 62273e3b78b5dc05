import { after, afterEach, before, test } from "node:test";
import { until, Workbench } from "./workbench.mjs";

const code = new Workbench();
let page;

before(async () => {
  code.write("queue.zspec.zsdl", "");
  code.write("blocks.zspec.zsdl", "");
  code.write("cases.jsonl", '{"id": "wrong", "args": [2, 4], "expected": 1}\n');
  code.write("gcd.star", "def gcd(a, b):\n    return 2\n");
  code.write(
    "ports.zspec.zsdl",
    "spec: ports\nversion: N/A\nbackend: python_module(math)\nprovenance: {derived_from: [a test]}\n" +
      "implementations: {model: {backend: model(gcd.star)}}\n\ntable cases:\n  kind: outcome\n  function: gcd\n  rows_from: cases.jsonl\n",
  );
  for (const [name, backend] of [["re", "python_module(re)"], ["crypto", "node(crypto)"]]) {
    code.write(`${name}.zspec.zsdl`, `spec: ${name}\nversion: N/A\nbackend: ${backend}\nprovenance: {derived_from: [a test]}\n`);
  }
  await code.start();
  page = code.page;
});
afterEach(async (t) => {
  await code.photographFailure(t);
  await code.reset();
});
after(() => code.stop());

async function complete(typed, label) {
  await page.keyboard.type(typed);
  await code.suggestion(label);
  await page.keyboard.press("Enter");
}

async function quickFix(title) {
  await code.retry(`the quick fix ${title}`, async (timeout) => {
    await page.keyboard.press("Control+.");
    await page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor({ timeout });
  });
  await page.keyboard.press("Enter");
}

test("types a spec with steps from an empty file", async () => {
  await code.open("queue.zspec.zsdl");
  await page.keyboard.insertText("spec: queue\nversion: N/A\nprovenance: {derived_from: [the manual]}\n");
  await complete("backe", "backend");
  // Each accepted completion goes on to the next by itself.
  await page.locator(".suggest-widget.visible .monaco-list-row", { hasText: "python_module" }).first().waitFor();
  await complete("python_m", "python_module");
  await complete("collecti", "collections");
  await page.keyboard.press("End");
  await page.keyboard.insertText("\n\ninvariant rotate:\n  steps: |\n    ");
  await complete("d = deq", "deque");
  await page.keyboard.type("([1, 2])\n");
  await complete("d.rot", "rotate");
  await page.keyboard.type("1");
  await page.keyboard.press("End");
  await page.keyboard.type("\nassert Counter(d).most_common(");
  // The server answers with nothing if the library and the engine are both slow.
  let isFirstTry = true;
  await code.retry("signature help", async (timeout) => {
    if (!isFirstTry) {
      await page.keyboard.press("Control+Shift+Space");
    }
    isFirstTry = false;
    await page.locator(".parameter-hints-widget.visible .parameter.active", { hasText: /^n\b/ }).waitFor({ timeout });
  });
  await page.keyboard.type("1) == [(2, 1)]\n");
  await page.keyboard.insertText("assert d.poplfet() == 2");

  await page.locator(".squiggly-error").first().waitFor();
  await code.goTo("poplfet");
  await quickFix("popleft");
  await code.line("d.popleft()").waitFor();
  await until("the diagnostics to go", async () => (await page.locator(".squiggly-error").count()) === 0);
  await code.clickLensAbove("invariant rotate:");
  await code.lensAbove("invariant rotate:", /passed/);

  await code.goTo("popleft");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\ninvariant next:");
  await code.line(/^invariant\snext:$/).waitFor();
});

test("indents the blocks of steps", async () => {
  await code.open("blocks.zspec.zsdl");
  // VS Code indents a line only if the lines above it have been coloured, so a busy machine needs slower typing.
  await code.retry("the indentation", async (timeout) => {
    await page.keyboard.press("Control+a");
    await page.keyboard.insertText("invariant a:");
    await page.keyboard.type("\nsteps: |\ndef f():\nreturn 1 \nx = 2 ", { delay: timeout / 50 });
    await code.line(/^\s{6}return\s1/).waitFor({ timeout });
    await code.line(/^\s{4}x\s=\s2/).waitFor({ timeout });
  });
});

test("knows the types of results, with no engine installed", async () => {
  for (const [name, call, typed, label] of [["re", 'compile("a").search("a")', ".groupd", "groupdict"], ["crypto", 'createHash("md5")', ".dig", "digest"]]) {
    await code.open(`${name}.zspec.zsdl`);
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText(`\ninvariant typed:\n  steps: |\n    ${call}`);
    await complete(typed, label);
  }
});

test("runs on a chosen implementation, and accepts a value in a JSONL case", async () => {
  await code.open("ports.zspec.zsdl");
  await code.lensAbove("table cases:", /Run/);
  await code.command("ZSDL: Run on Implementation…");
  await page.locator(".quick-input-widget .label-name").getByText("model", { exact: true }).click();
  await code.lensAbove("table cases:", /failed/);
  await code.open("gcd.star");
  await until("the model's colours", async () => (await code.line("def gcd").locator("span > span").count()) > 2);

  await code.open("cases.jsonl");
  await code.command("ZSDL: Run Invariant at Cursor");
  await page.locator(".squiggly-error").first().waitFor();
  await code.goTo("wrong");
  await quickFix("Accept the actual value, 2");
  await code.line(/"expected":\s2\}/).waitFor();
});
