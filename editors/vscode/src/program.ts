// Finds the zsdl program, and makes sure that it is one.
import { execFile, type ExecFileException } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const probeTimeoutMs = 30_000;

export interface Program {
  command: string;
  cwd: string;
  /** What the user can do if it does not work. */
  advice: string;
}

/** Returns the program that `zsdl.path` names, or else the one inside the extension. */
export function findProgram(extensionPath: string): Program {
  const trusted = vscode.workspace.isTrusted;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  // Windows looks for programs in the working directory, so an untrusted folder must not be it.
  const cwd = trusted && folder && existsSync(folder) ? folder : extensionPath;
  const configured = trusted ? vscode.workspace.getConfiguration("zsdl").get("path", "").trim() : "";
  if (configured) {
    const expanded = configured.replace(/^~(?=[/\\])/, homedir);
    return {
      command: path.basename(expanded) === expanded ? expanded : path.resolve(cwd, expanded),
      cwd,
      advice: "Correct the setting zsdl.path, or clear it to use the program inside the extension.",
    };
  }
  return {
    command: path.join(extensionPath, "bin", process.platform === "win32" ? "zsdl.exe" : "zsdl"),
    cwd,
    advice: `Install the extension built for ${process.platform}-${process.arch}, or name a zsdl program in the setting zsdl.path.`,
  };
}

/** Returns the program's version line, or throws an error that says what is wrong with it. */
export async function probe({ command, cwd }: Program): Promise<string> {
  let stdout: string;
  try {
    ({ stdout } = await promisify(execFile)(command, ["--version"], { cwd, timeout: probeTimeoutMs }));
  } catch (error) {
    throw new Error(`The zsdl program "${command}" ${describe(error as ExecFileException)}.`, { cause: error });
  }
  if (!stdout.startsWith("zsdl ")) {
    throw new Error(`"${command}" is not the zsdl program.`);
  }
  return stdout.trim();
}

function describe(error: ExecFileException): string {
  if (error.code === "ENOENT") {
    return "was not found";
  }
  if (error.code === "EACCES") {
    return "is not executable";
  }
  if (error.killed) {
    return "does not answer";
  }
  return `does not work: ${error.stderr?.trim().split("\n")[0] || `it ended with ${error.signal ?? error.code}`}`;
}
