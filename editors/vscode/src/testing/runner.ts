// Runs tests through the server, and reports each result as it arrives.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import * as protocol from "../protocol";
import { type Server, showFailure } from "../server";
import { forLabel, forNotification, forTerminal } from "../text";
import { addCoverage } from "./coverage";
import { attach } from "./debugging";
import { childrenOf, specOf, type TestTree, toLocation } from "./tree";

export class TestRunner {
  /** The selections that a lens or a command is debugging, as JSON. */
  private readonly beingDebugged = new Set<string>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: TestTree,
    private readonly server: Server,
  ) {}

  /** Runs what was asked for in the Testing view or the gutter. */
  async runRequest(request: vscode.TestRunRequest): Promise<void> {
    const excluded = new Set(request.exclude?.flatMap((test) => [...this.tree.invariants(test).values()]));
    const wanted = new Map<vscode.TestItem, Map<string, vscode.TestItem>>();
    for (const test of request.include ?? this.tree.specs()) {
      wanted.set(specOf(test), this.tree.invariants(test, wanted.get(specOf(test))));
    }

    const run = this.controller.createTestRun(request);
    const selections: protocol.Selection[] = [];
    for (const [spec, invariants] of wanted) {
      const chosen = [...invariants].filter(([, test]) => !excluded.has(test));
      chosen.forEach(([, test]) => run.enqueued(test));
      if (chosen.length === this.tree.invariants(spec).size) {
        selections.push({ uri: spec.id });
      } else if (chosen.length > 0) {
        selections.push({ uri: spec.id, ids: chosen.map(([id]) => id) });
      }
    }
    await this.run(run, selections, request);
  }

  /** Runs what a lens, a code action or a command selects, and leaves the focus in the editor. */
  async runSelection(selection: protocol.Selection, profile: vscode.TestRunProfile): Promise<void> {
    if (!selection.uri.endsWith(".jsonl")) {
      await this.tree.update(selection.uri);
    }
    const spec = this.tree.spec(selection.uri);
    const request = new vscode.TestRunRequest(spec ? this.selected(spec, selection) : [], [], profile, false, true);
    await this.run(this.controller.createTestRun(request), [selection], request);
  }

  /** Debugs a selection, unless that is already under way: a double click would start two sessions. */
  async debugSelection(selection: protocol.Selection, profile: vscode.TestRunProfile): Promise<void> {
    const key = JSON.stringify(selection);
    if (!this.beingDebugged.has(key)) {
      this.beingDebugged.add(key);
      await this.runSelection(selection, profile).finally(() => this.beingDebugged.delete(key));
    }
  }

  /** Greys out the results that an edit has overtaken. The server tracks that for open specs only. */
  retireAllBut(uri: string, standing: protocol.Result[]): void {
    const spec = this.tree.spec(uri);
    if (spec && vscode.workspace.textDocuments.some((document) => document.uri.toString() === spec.id)) {
      const invariants = this.tree.invariants(spec);
      standing.forEach(({ id }) => invariants.delete(id));
      this.controller.invalidateTestResults([...invariants.values()]);
    }
  }

  /** The tests that "Rerun Last Run" should repeat. */
  private selected(spec: vscode.TestItem, { ids, table, position }: protocol.Selection): vscode.TestItem[] {
    const isSelected = (test: vscode.TestItem): boolean => {
      const item = this.tree.item(test);
      if (position) {
        const { uri, range } = test;
        return uri?.toString() === spec.id && !!range && range.start.line <= position.line && position.line <= range.end.line;
      }
      return item?.kind === "table" ? item.id === table : !!item && !!ids?.includes(item.id);
    };
    const innermost = (test: vscode.TestItem): vscode.TestItem[] => {
      const inside = childrenOf(test.children).flatMap(innermost);
      return inside.length === 0 && isSelected(test) ? [test] : inside;
    };
    const tests = innermost(spec);
    return tests.length > 0 ? tests : [spec];
  }

  private async run(run: vscode.TestRun, selections: protocol.Selection[], request: vscode.TestRunRequest): Promise<void> {
    const token = randomUUID();
    const invariantsOf = new Map<string, Map<string, vscode.TestItem>>();
    // A selection in a corpus has results in the specs that read it.
    const testOf = ({ uri, id }: protocol.Result): vscode.TestItem | undefined => {
      const spec = this.tree.spec(uri);
      if (spec && !invariantsOf.has(spec.id)) {
        invariantsOf.set(spec.id, this.tree.invariants(spec));
      }
      return spec && invariantsOf.get(spec.id)?.get(id);
    };
    const listener = this.server.results.event((params) => {
      for (const result of params.token === token ? params.results : []) {
        report(run, testOf(result), result);
      }
    });
    const stop = new vscode.CancellationTokenSource();
    const cancelling = run.token.onCancellationRequested(() => stop.cancel());
    // A target waits for its debugger without a time-out, so the run ends if none comes.
    const attaching = this.server.waiting.event(async (attachment) => {
      if (attachment.token === token && selections[0]) {
        const isAttached = await attach(attachment, vscode.Uri.parse(selections[0].uri), run).catch(showFailure);
        if (!isAttached) {
          stop.cancel();
        }
      }
    });
    try {
      const client = await this.server.ready();
      const params = { token, selections, follow: !!request.continuous, debug: request.profile?.kind === vscode.TestRunProfileKind.Debug };
      this.finish(run, await client.sendRequest(protocol.runRequest, params, stop.token));
      if (request.profile?.kind === vscode.TestRunProfileKind.Coverage) {
        addCoverage(run, await client.sendRequest(protocol.coverageRequest, { selections }, run.token));
      }
    } catch (error) {
      showFailure(error);
    } finally {
      vscode.Disposable.from(listener, attaching, cancelling, stop).dispose();
      run.end();
    }
  }

  private finish(run: vscode.TestRun, { message, problems }: protocol.Summary): void {
    for (const problem of problems) {
      const spec = this.tree.spec(problem.uri);
      if (spec) {
        run.errored(spec, new vscode.TestMessage(problem.message));
      }
      run.appendOutput(forTerminal(problem.message));
    }
    run.appendOutput(forTerminal(message));
    if (problems[0]) {
      const others = problems.length > 1 ? ` (Test Results lists all ${problems.length} specs that could not run.)` : "";
      void vscode.window.showErrorMessage(forNotification(problems[0].message + others));
    }
  }
}

function report(run: vscode.TestRun, test: vscode.TestItem | undefined, result: protocol.Result): void {
  if (result.status !== "pass") {
    const heading = `${result.status.toUpperCase()} ${result.id}: ${result.message}`;
    run.appendOutput(forTerminal(`${heading}\n${result.output ?? ""}`), undefined, test);
  } else if (result.output) {
    run.appendOutput(forTerminal(`PASS ${result.id}`), undefined, test);
    run.appendOutput(forTerminal(result.output), toLocation(result.location), test);
  }
  for (const warning of result.status === "pass" ? (result.warnings ?? []) : []) {
    run.appendOutput(forTerminal(`WEAK ${result.id}: ${warning}`), toLocation(result.location), test);
  }
  if (!test) {
    return;
  }
  switch (result.status) {
    case "pass":
      return run.passed(test, result.durationMs);
    case "skip":
      return run.skipped(test);
    case "fail":
      return run.failed(test, failure(result), result.durationMs);
    case "error":
      return run.errored(test, failure(result), result.durationMs);
  }
}

function failure(result: protocol.Result): vscode.TestMessage {
  const message = new vscode.TestMessage(result.message);
  message.expectedOutput = result.expected;
  message.actualOutput = result.actual;
  message.location = toLocation(result.failureLocation ?? result.location);
  const stackTrace = result.stack?.map(({ name, location }) => {
    const { uri, range } = toLocation(location);
    return { label: forLabel(name), uri, position: range.start };
  });
  // VS Code shows a stack from 1.93 on, and ignores it before that.
  return Object.assign(message, { stackTrace });
}
