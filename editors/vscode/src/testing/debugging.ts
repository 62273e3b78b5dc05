// Attaches a debugger to each process of a run that the server holds for one.
import path from "node:path";
import * as vscode from "vscode";
import type { Attachment } from "../protocol";

/** Our own type of session connects straight to debugpy, so Python needs no other extension. */
const pythonType = "zsdl";

export function registerPythonDebugging(): vscode.Disposable {
  return vscode.debug.registerDebugAdapterDescriptorFactory(pythonType, {
    createDebugAdapterDescriptor({ configuration }) {
      const { host, port } = configuration.connect as { host: string; port: number };
      return new vscode.DebugAdapterServer(port, host);
    },
  });
}

/** The folder of the debugpy that Microsoft's Python Debugger extension ships, if that is installed. */
export function bundledDebugpy(): string | undefined {
  const extension = vscode.extensions.getExtension("ms-python.debugpy");
  return extension && path.join(extension.extensionPath, "bundled", "libs");
}

/** Returns whether a session started. If none did, VS Code has said why. */
export async function attach({ adapter, host, port, configuration }: Attachment, spec: vscode.Uri, testRun: vscode.TestRun): Promise<boolean> {
  const target = adapter === "debugpy" ? { type: pythonType, connect: { host, port } } : { type: "node" };
  const session = { ...configuration, ...target, name: path.basename(spec.fsPath) };
  return vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(spec), session, { testRun });
}
