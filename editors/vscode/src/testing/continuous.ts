// Continuous run: tests run again whenever a file that they depend on is saved.
import * as vscode from "vscode";
import type { Server } from "../server";
import type { TestRunner } from "./runner";
import { specOf, type TestTree } from "./tree";

/**
 * Runs the request's tests once, from which the server learns the files that each spec
 * loads. After that, a spec's tests run when it is saved or when one of those files changes.
 */
export function runOnSave(
  request: vscode.TestRunRequest,
  stop: vscode.CancellationToken,
  tree: TestTree,
  runner: TestRunner,
  server: Server,
): void {
  const requested = (): readonly vscode.TestItem[] => request.include ?? tree.specs();
  const touched = new Set<string>();
  let lastRun = Promise.resolve();

  // Saves made during a run are gathered into the next one.
  async function runTouched(): Promise<void> {
    const uris = [...touched];
    touched.clear();
    await Promise.all(uris.map((uri) => tree.update(uri)));
    const specs = new Set(uris.map((uri) => tree.spec(uri)));
    const affected = requested().filter((test) => specs.has(specOf(test)));
    if (affected.length > 0 && !stop.isCancellationRequested) {
      await runner.runRequest(new vscode.TestRunRequest(affected, request.exclude, request.profile, true));
    }
  }

  function touch(uris: string[]): void {
    uris.forEach((uri) => touched.add(uri));
    lastRun = lastRun.then(runTouched);
  }

  const touchAll = (): void => touch(requested().map((test) => specOf(test).id));
  const listeners = vscode.Disposable.from(
    server.touched.event(touch),
    // A new server knows nothing of the runs before it.
    server.started.event(touchAll),
    vscode.workspace.onDidSaveTextDocument(({ languageId, uri }) => languageId === "zsdl" && touch([uri.toString()])),
  );
  stop.onCancellationRequested(() => void listeners.dispose());
  touchAll();
}
