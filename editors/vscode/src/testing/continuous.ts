// Continuous run: tests run again whenever a file that they may depend on is saved.
import * as vscode from "vscode";
import type { TestRunner } from "./runner";
import { specOf, type TestTree } from "./tree";

/**
 * Saving a spec reruns the request's tests in that spec. Any other file of the
 * workspace may be the library itself, so saving it reruns them all.
 */
export function runOnSave(
  request: vscode.TestRunRequest,
  stop: vscode.CancellationToken,
  tree: TestTree,
  runner: TestRunner,
): void {
  const saved = new Set<vscode.TextDocument>();
  let lastRun = Promise.resolve();

  // Saves made during a run are gathered into the next one.
  async function runSaved(): Promise<void> {
    const documents = [...saved];
    saved.clear();
    const specs = documents.filter((document) => document.languageId === "zsdl").map(({ uri }) => uri.toString());
    await Promise.all(specs.map((uri) => tree.update(uri)));
    const affected = (request.include ?? tree.specs()).filter(
      (test) => specs.length < documents.length || specs.includes(specOf(test).id),
    );
    if (affected.length > 0 && !stop.isCancellationRequested) {
      await runner.runRequest(new vscode.TestRunRequest(affected, request.exclude, request.profile, true));
    }
  }

  const listener = vscode.workspace.onDidSaveTextDocument((document) => {
    if (document.languageId === "zsdl" || vscode.workspace.getWorkspaceFolder(document.uri)) {
      saved.add(document);
      lastRun = lastRun.then(runSaved);
    }
  });
  stop.onCancellationRequested(() => void listener.dispose());
}
