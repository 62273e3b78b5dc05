import * as vscode from "vscode";
import { provideCompiled, showCompiled } from "./compiled";
import { debugCommand, invariantsRequest, runCommand, type Selection, strengthCommand } from "./protocol";
import { draft, showParity, showStrength } from "./reports";
import { Server } from "./server";
import { createTestingView, type TestingView } from "./testing/view";
import { forLabel } from "./text";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  let testing: TestingView | undefined;
  const server: Server = (running = new Server(context.extensionPath, {
    [runCommand]: run,
    [debugCommand]: (selection) => run(selection, "debug"),
    [strengthCommand]: ({ uri }) => showStrength(server, vscode.Uri.parse(uri)),
  }));

  async function run(selection: Selection, how: "run" | "debug" = "run"): Promise<void> {
    if (testing) {
      await testing[how](selection);
    } else {
      void vscode.window.showWarningMessage("Invariants run code. Trust this workspace to run them.");
    }
  }

  async function implementationsOf(spec: vscode.Uri): Promise<string[] | undefined> {
    const [listed] = await (await server.ready()).sendRequest(invariantsRequest, { uri: spec.toString() });
    return listed?.implementations;
  }

  async function runOnImplementation(spec: vscode.Uri): Promise<void> {
    const names = await implementationsOf(spec);
    if (!names) {
      void vscode.window.showInformationMessage("This spec lists no other `implementations`.");
      return;
    }
    const implementation = await choose(names, "The implementation to run this spec on");
    if (implementation) {
      await run({ uri: spec.toString(), implementation });
    }
  }

  async function checkParity(spec: vscode.Uri): Promise<void> {
    // A key binding can reach a command that the palette hides.
    if (!vscode.workspace.isTrusted) {
      return;
    }
    const names = await implementationsOf(spec);
    const port = names
      ? await choose(names, "The implementation to compare with this spec's library")
      : await vscode.window.showInputBox({ title: "Check parity", prompt: "The backend of the port, such as node(./port.js)." });
    if (port) {
      await showParity(context.extensionPath, spec, port);
    }
  }

  // The server learns of trust only as it starts. Withdrawing trust restarts all extensions.
  async function start(): Promise<void> {
    if (vscode.workspace.isTrusted) {
      testing = createTestingView(server);
      context.subscriptions.push(testing);
    }
    await server.restart();
  }

  context.subscriptions.push(
    provideCompiled(server),
    vscode.workspace.onDidGrantWorkspaceTrust(start),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("zsdl.path") && server.restart()),
    vscode.commands.registerCommand("zsdl.restartServer", () => server.restart()),
    specCommand("zsdl.showCompiled", showCompiled),
    specCommand("zsdl.runFile", (spec) => run({ uri: spec.toString() })),
    specCommand("zsdl.runOn", runOnImplementation),
    specCommand("zsdl.measureStrength", (spec) => showStrength(server, spec)),
    specCommand("zsdl.draftCases", (spec) => draft(server, spec)),
    specCommand("zsdl.checkParity", checkParity),
    cursorCommand("zsdl.runAtCursor", run),
    cursorCommand("zsdl.debugAtCursor", (selection) => run(selection, "debug")),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Registers a command for the spec whose title bar was clicked, or else the active one. */
function specCommand(name: string, action: (spec: vscode.Uri) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(name, (clicked?: vscode.Uri) => {
    const spec = clicked ?? vscode.window.activeTextEditor?.document.uri;
    return spec && action(spec);
  });
}

/** Registers a command for what is at the cursor. */
function cursorCommand(name: string, action: (selection: Selection) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerTextEditorCommand(name, ({ document, selection: { active } }) => {
    void action({ uri: document.uri.toString(), position: { line: active.line, character: active.character } });
  });
}

async function choose(names: string[], placeHolder: string): Promise<string | undefined> {
  const choices = names.map((name) => ({ label: forLabel(name), name }));
  return (await vscode.window.showQuickPick(choices, { placeHolder }))?.name;
}
