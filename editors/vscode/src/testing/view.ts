// The Testing view. It exists only in a trusted workspace.
import * as vscode from "vscode";
import type { Selection } from "../protocol";
import type { Server } from "../server";
import { runOnSave } from "./continuous";
import { loadDetailedCoverage } from "./coverage";
import { registerPythonDebugging } from "./debugging";
import { TestRunner } from "./runner";
import { TestTree } from "./tree";

export interface TestingView extends vscode.Disposable {
  run(selection: Selection): Promise<void>;
  debug(selection: Selection): Promise<void>;
}

export function createTestingView(server: Server): TestingView {
  const controller = vscode.tests.createTestController("zsdl", "ZSDL");
  const tree = new TestTree(controller, server);
  const runner = new TestRunner(controller, tree, server);
  const profile = controller.createRunProfile(
    "Run",
    vscode.TestRunProfileKind.Run,
    (request, stop) => (request.continuous ? runOnSave(request, stop, tree, runner, server) : runner.runRequest(request)),
    true,
  );
  profile.supportsContinuousRun = true;
  const debugging = controller.createRunProfile("Debug", vscode.TestRunProfileKind.Debug, (request) => runner.runRequest(request), true);
  const python = registerPythonDebugging();
  const covering = controller.createRunProfile("Coverage", vscode.TestRunProfileKind.Coverage, (request) => runner.runRequest(request), true);
  covering.loadDetailedCoverage = loadDetailedCoverage;
  const outcomes = server.outcomes.event(({ uri, results }) => runner.retireAllBut(uri, results));
  return {
    run: (selection) => runner.runSelection(selection, profile),
    debug: (selection) => runner.debugSelection(selection, debugging),
    dispose: () => void vscode.Disposable.from(outcomes, python, tree, controller).dispose(),
  };
}
