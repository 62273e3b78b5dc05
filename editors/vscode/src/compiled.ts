// Shows a spec's compiled JSON in a read-only editor that follows the spec as it is edited.
import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient";
import { compileCommand } from "./protocol";
import type { Server } from "./server";
import { messageOf } from "./text";

const scheme = "zsdl-compiled";

function viewOf(spec: vscode.Uri): vscode.Uri {
  return vscode.Uri.from({ scheme, path: spec.path.replace(/(\.zsdl)?$/, ".json"), query: spec.toString() });
}

export function provideCompiled(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const edits = server.specChanged.event((spec) => changed.fire(viewOf(spec)));
  const provider = vscode.workspace.registerTextDocumentContentProvider(scheme, {
    onDidChange: changed.event,
    async provideTextDocumentContent(view) {
      try {
        const client = await server.ready();
        const params = { command: compileCommand, arguments: [{ uri: view.query }] };
        return (await client.sendRequest(ExecuteCommandRequest.type, params)) as string;
      } catch (error) {
        return JSON.stringify({ error: messageOf(error) }, null, 2) + "\n";
      }
    },
  });
  return vscode.Disposable.from(provider, edits, changed);
}

export async function showCompiled(spec: vscode.Uri): Promise<void> {
  await vscode.window.showTextDocument(viewOf(spec), { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
}
