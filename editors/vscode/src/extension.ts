import * as vscode from "vscode";
import { provideCompiled, showCompiled } from "./compiled";
import { invariantsRequest, type Selection } from "./protocol";
import { Server } from "./server";
import { createTestingView, type TestingView } from "./testing/view";
import { forLabel } from "./text";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  let testing: TestingView | undefined;
  const server = (running = new Server(context.extensionPath, run));

  async function run(selection: Selection): Promise<void> {
    if (testing) {
      await testing.run(selection);
    } else {
      void vscode.window.showWarningMessage("Invariants run code. Trust this workspace to run them.");
    }
  }

  async function runOnImplementation(spec: vscode.Uri): Promise<void> {
    const uri = spec.toString();
    const [listed] = await (await server.ready()).sendRequest(invariantsRequest, { uri });
    if (!listed?.implementations) {
      void vscode.window.showInformationMessage("This spec lists no other `implementations`.");
      return;
    }
    const choices = listed.implementations.map((implementation) => ({ label: forLabel(implementation), implementation }));
    const chosen = await vscode.window.showQuickPick(choices, { placeHolder: "The implementation to run this spec on" });
    if (chosen) {
      await run({ uri, implementation: chosen.implementation });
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
    vscode.commands.registerTextEditorCommand("zsdl.runAtCursor", ({ document, selection: { active } }) => {
      void run({ uri: document.uri.toString(), position: { line: active.line, character: active.character } });
    }),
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
