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

  async function chooseImplementation(spec: vscode.Uri, placeHolder: string): Promise<string | undefined> {
    const [listed] = await (await server.ready()).sendRequest(invariantsRequest, { uri: spec.toString() });
    if (!listed?.implementations) {
      void vscode.window.showInformationMessage("This spec lists no other `implementations`.");
      return undefined;
    }
    const choices = listed.implementations.map((implementation) => ({ label: forLabel(implementation), implementation }));
    return (await vscode.window.showQuickPick(choices, { placeHolder }))?.implementation;
  }

  async function runOnImplementation(spec: vscode.Uri): Promise<void> {
    const implementation = await chooseImplementation(spec, "The implementation to run this spec on");
    if (implementation) {
      await run({ uri: spec.toString(), implementation });
    }
  }

  async function checkParity(spec: vscode.Uri): Promise<void> {
    // A key binding or another extension can run a command that the palette hides.
    const implementation = testing && (await chooseImplementation(spec, "The implementation to compare with this spec's library"));
    if (implementation) {
      await showParity(context.extensionPath, spec, implementation);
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
