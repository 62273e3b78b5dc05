// Running with coverage: the lines of the library that the chosen invariants reach.
import * as vscode from "vscode";
import type * as protocol from "../protocol";

const details = new WeakMap<vscode.FileCoverage, vscode.StatementCoverage[]>();

export function addCoverage(run: vscode.TestRun, files: protocol.FileCoverage[]): void {
  for (const { uri, lines } of files) {
    const statements = Object.entries(lines).map(
      ([line, count]) => new vscode.StatementCoverage(count, new vscode.Position(Number(line), 0)),
    );
    const file = vscode.FileCoverage.fromDetails(vscode.Uri.parse(uri), statements);
    details.set(file, statements);
    run.addCoverage(file);
  }
}

export function loadDetailedCoverage(_run: vscode.TestRun, file: vscode.FileCoverage): Promise<vscode.StatementCoverage[]> {
  return Promise.resolve(details.get(file) ?? []);
}
