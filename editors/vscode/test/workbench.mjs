// Real VS Code for the tests: code-server with the packaged extension, shown in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, errors } from "playwright-core";

const deadlineMs = 120_000;
const testdata = path.join(import.meta.dirname, "../../testdata");

const quietSettings = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  // Otherwise a word of the file could stand in for a completion that the server has not given.
  "editor.wordBasedSuggestions": "off",
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  // A debugger's port would be announced in a notification, which may cover a button.
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.editor.restoreViewState": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function fromMake(name) {
  if (!process.env[name]) {
    throw new Error(`${name} is not set. \`make test-editors\` installs what the tests need and sets it.`);
  }
  return process.env[name];
}

function findChromium() {
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)),
  );
  return process.env.CHROMIUM ?? candidates.find(existsSync) ?? fromMake("CHROMIUM");
}

/** Waits until `condition` gives something truthy, and returns that. */
export async function until(what, condition, timeout = deadlineMs) {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await sleep(100)) {
    const result = await condition();
    if (result) {
      return result;
    }
  }
  throw new errors.TimeoutError(`gave up waiting for ${what}`);
}

export class Workbench {
  home = realpathSync(mkdtempSync(path.join(tmpdir(), "zsdl-vscode-")));
  folder = path.join(this.home, "my specs");

  constructor() {
    cpSync(testdata, this.folder, { recursive: true });
  }

  /** Starts VS Code on the folder, which is trusted unless `untrusted` is set. */
  async start({ untrusted = false, settings = {}, viewport = { width: 1280, height: 900 } } = {}) {
    this.write("../data/User/settings.json", JSON.stringify({ ...quietSettings, ...settings }));
    const address = await this.#startServer(untrusted ? [] : ["--disable-workspace-trust"]);
    this.browser = await chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport, reducedMotion: "reduce" });
    this.page.setDefaultTimeout(deadlineMs);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
    // The files are listed before the extensions are read. Until then every file is plain text, where F9 and Enter do less.
    // A spec's icon takes its language's name once that is known.
    await this.page.getByRole("treeitem", { name: "math.zspec.zsdl" }).locator(".zsdl-lang-file-icon").waitFor();
  }

  async #startServer(flags) {
    const prefix = fromMake("CODE_SERVER");
    const node = path.join(prefix, "bin/node");
    const args = [
      path.join(prefix, "share/code-server/out/node/entry.js"),
      ...["--config", path.join(this.home, "config.yaml"), "--user-data-dir", path.join(this.home, "data")],
    ];
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: this.home, TMPDIR: this.home };
    execFileSync(node, [...args, "--install-extension", fromMake("VSIX")], { env, timeout: deadlineMs });

    args.push("--bind-addr", "127.0.0.1:0", "--auth", "none", ...flags);
    args.push("--disable-telemetry", "--disable-update-check", "--disable-proxy");
    // Its own process group holds the extension host and zsdl too, so that they all end together.
    this.server = spawn(node, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    process.once("exit", () => this.#killServer());
    let log = "";
    this.server.stdout.on("data", (chunk) => (log += chunk));
    this.server.stderr.on("data", (chunk) => (log += chunk));
    return until("code-server to listen", () => {
      if (this.server.exitCode !== null) {
        throw new Error(`code-server ended:\n${log}`);
      }
      return log.match(/listening on (http:\/\/127\.0\.0\.1:\d+\/)/)?.[1];
    });
  }

  #killServer() {
    if (this.server?.exitCode === null && this.server.signalCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      return true;
    }
  }

  async stop() {
    await this.browser?.close();
    if (this.#killServer()) {
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** If the test has failed, keeps a picture of the screen in _build. */
  async photographFailure(test) {
    if (!test.passed) {
      const file = path.join(import.meta.dirname, "../../../_build/failures", `${test.name.replace(/\W+/g, "-")}.png`);
      await this.page?.screenshot({ path: file });
      console.log(`The screen is in ${file}`);
    }
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(name, text, options) {
    mkdirSync(path.dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text, options);
  }

  /** Types into Quick Open, and picks the entry with that label. */
  async #pick(query, label) {
    const widget = this.page.locator(".quick-input-widget");
    const entry = widget.locator(".label-name").getByText(label, { exact: true }).first();
    await this.retry(`"${label}" in Quick Open`, async (timeout) => {
      await this.page.keyboard.press("F1");
      await widget.locator("input[type=text]").fill(query, { timeout });
      await entry.click({ timeout });
    });
  }

  /** Repeats a gesture whose effect depends on work that the screen does not show. */
  async retry(what, gesture) {
    let patienceMs = 0;
    await until(what, () =>
      gesture((patienceMs += 5000)).then(
        () => true,
        (error) => (error.name === "TimeoutError" ? this.page.keyboard.press("Escape") : Promise.reject(error)),
      ),
    );
  }

  command(title) {
    return this.#pick(`>${title}`, title);
  }

  /** Opens a file and focuses it. It tries again if another view takes the focus meanwhile. */
  async open(name) {
    await this.retry(`the focus in ${name}`, async (timeout) => {
      await this.#pick(name, name);
      await this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="/${name}"]`).waitFor({ timeout });
    });
  }

  /** The line of the open editors that holds the text. */
  line(text) {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  /** Selects the text where it first occurs. Find does it, since a line may be redrawn or moved under a click. */
  async select(text) {
    const find = this.page.locator(".editor-instance .find-widget.visible");
    await this.page.keyboard.press("Control+Home");
    await this.page.keyboard.press("Control+f");
    const input = find.getByRole("textbox", { name: "Find" });
    // Find does not search again for the text that it already holds.
    await input.fill("");
    await input.fill(text);
    await find.locator(".matchesCount", { hasText: /^1 of/ }).waitFor();
    // Escape may go to a completion list that is still open.
    await find.getByRole("button", { name: /^Close/ }).click();
    await find.waitFor({ state: "detached" });
  }

  /** Puts the cursor after the first character of the text. */
  async goTo(text) {
    await this.select(text);
    await this.page.keyboard.press("ArrowLeft");
    await this.page.keyboard.press("ArrowRight");
  }

  /** The lens that stands directly above the line with the text. */
  async lensAbove(text, title, timeout) {
    const find = async () => {
      const line = await this.line(text).boundingBox();
      for (const lens of await this.page.locator(".codelens-decoration a", { hasText: title }).elementHandles()) {
        const box = await lens.boundingBox();
        if (box && line && box.y < line.y && line.y - box.y < 1.5 * line.height) {
          return lens;
        }
      }
    };
    return until(`a lens ${title} above "${text}"`, find, timeout);
  }

  /**
   * Clicks the lens of an invariant that has not run yet, and waits until the run has started. Lenses are redrawn at any
   * time, and a click on one that is being replaced does nothing, so only the new title shows that the click worked.
   */
  async clickLensAbove(text, title = /Run/) {
    const started = /running|passed|failed/;
    await this.retry(`a run of "${text}"`, async (timeout) => {
      const lens = await this.lensAbove(text, new RegExp(`${title.source}|${started.source}`));
      if (!started.test(await lens.textContent())) {
        await lens.click({ timeout }).catch(() => {}); // It may have been replaced, before or after the click.
      }
      await this.lensAbove(text, started, timeout);
    });
  }

  /** Waits until the completion list has that entry selected. */
  suggestion(label) {
    return this.retry(`the suggestion ${label}`, async (timeout) => {
      const list = this.page.locator(".suggest-widget.visible");
      if (!(await list.isVisible())) {
        await this.page.keyboard.press("Control+Space");
      }
      await list.locator(".monaco-list-row.focused", { hasText: label }).waitFor({ timeout });
    });
  }

  /** Opens the Testing view on the tests whose labels hold the text. */
  async showTests(filter) {
    await this.command("Testing: Focus on Test Explorer View");
    await this.page.locator(".testing-filter-wrapper .monaco-editor").click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(filter);
  }

  async clickInTestRow(name, action) {
    await this.retry(`"${action}"`, async (timeout) => {
      await this.testRow(name).hover({ timeout });
      await this.testRow(name).getByLabel(action).first().click({ timeout });
    });
  }

  /** Closes every editor, and drops its unsaved changes. */
  async reset() {
    const tabs = this.page.locator(".tabs-container .tab");
    for (let open = await tabs.count(); open > 0; open--) {
      await this.command("View: Revert and Close Editor");
      await until("the editor to close", async () => (await tabs.count()) < open);
    }
  }

  /** A row of the Testing view; its accessible name is its label and then its state. */
  testRow(name) {
    return this.page.locator(".test-explorer").getByRole("treeitem", { name });
  }

  notification(text) {
    return this.page.locator(".notification-list-item-message", { hasText: text }).first();
  }
}
