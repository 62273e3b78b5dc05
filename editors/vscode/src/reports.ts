// The commands that study a spec's library: strength, drafts and parity.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { findProgram } from "./program";
import { draftCommand, strengthCommand } from "./protocol";
import type { Server } from "./server";
import { forNotification } from "./text";

/** The open reports, by their kind and their spec. */
const panels = new Map<string, vscode.WebviewPanel>();

/** Shows one of zsdl's pages beside the spec, in place of the last of its kind. */
function showPage(kind: string, spec: vscode.Uri, html: string): void {
  const key = `${kind} ${spec.toString()}`;
  let panel = panels.get(key);
  if (!panel) {
    const title = `${kind}: ${path.basename(spec.fsPath)}`;
    panel = vscode.window.createWebviewPanel("zsdl.report", title, vscode.ViewColumn.Beside, { enableFindWidget: true, localResourceRoots: [] });
    panel.onDidDispose(() => panels.delete(key));
    panels.set(key, panel);
  }
  panel.webview.html = html;
  panel.reveal();
}

export async function showStrength(server: Server, spec: vscode.Uri): Promise<void> {
  const html = await server.execute<string>(strengthCommand, { uri: spec.toString(), format: "html" });
  if (html) {
    showPage("Strength", spec, html);
  }
}

export async function draft(server: Server, spec: vscode.Uri): Promise<void> {
  const names = await vscode.window.showInputBox({
    title: "Draft cases",
    prompt: "The functions or classes to draft cases for, with spaces between them. Leave it empty for the whole library.",
  });
  if (names !== undefined) {
    await server.execute(draftCommand, { uri: spec.toString(), function: names });
  }
}

/** The settings that say what specs run against, as flags. */
function targetFlags(spec: vscode.Uri): string[] {
  const settings = vscode.workspace.getConfiguration("zsdl", spec);
  const interpreters = ["python", "node"].filter((name) => settings.get(name)).map((name) => `--${name}=${settings.get(name, "")}`);
  return [...interpreters, ...settings.get<string[]>("libDirs", []).map((folder) => `--lib-dir=${folder}`)];
}

/** Runs `zsdl parity`, which reads the spec from disk, and shows its page. */
export async function showParity(extensionPath: string, spec: vscode.Uri, port: string): Promise<void> {
  if (!(await vscode.workspace.save(spec))) {
    return;
  }
  const folder = await mkdtemp(path.join(tmpdir(), "zsdl-parity-"));
  const page = path.join(folder, "parity.html");
  const args = ["parity", `--html=${page}`, ...targetFlags(spec), "--", spec.fsPath, port];
  const cwd = vscode.workspace.getWorkspaceFolder(spec)?.uri.fsPath ?? path.dirname(spec.fsPath);
  const title = forNotification(`Comparing ${port} with the original`);
  try {
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title, cancellable: true }, (_, stop) => {
      const abort = new AbortController();
      stop.onCancellationRequested(() => abort.abort());
      return promisify(execFile)(findProgram(extensionPath).command, args, { cwd, signal: abort.signal, maxBuffer: Infinity });
    });
  } catch (error) {
    // A difference gives the status 1, and a page.
    const { name, message, stderr } = error as Error & { stderr?: string };
    if (name !== "AbortError" && !existsSync(page)) {
      void vscode.window.showErrorMessage(forNotification(stderr?.trim() || message));
    }
  }
  try {
    if (existsSync(page)) {
      showPage("Parity", spec, await readFile(page, "utf8"));
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
