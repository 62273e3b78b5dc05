// Starts, restarts and stops `zsdl lsp`.
import path from "node:path";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, type LanguageClientOptions, LSPErrorCodes, ResponseError, State } from "vscode-languageclient/node";
import { findProgram, probe, type Program } from "./program";
import * as protocol from "./protocol";
import { bundledDebugpy } from "./testing/debugging";
import { forNotification, messageOf } from "./text";

/** What the extension does in place of some of the server's commands, when a lens or a code action has one. */
export type Overrides = Record<string, (selection: protocol.Selection) => Promise<void>>;

export class Server {
  private client: LanguageClient | undefined;
  /** Starts and stops take turns, so that quick changes of a setting leave one server. */
  private lastChange: Promise<void> = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("ZSDL", { log: true });

  readonly started = new vscode.EventEmitter<void>();
  readonly specChanged = new vscode.EventEmitter<vscode.Uri>();
  readonly touched = new vscode.EventEmitter<string[]>();
  readonly waiting = new vscode.EventEmitter<protocol.Attachment>();
  readonly results = new vscode.EventEmitter<{ token: string; results: protocol.Result[] }>();
  readonly outcomes = new vscode.EventEmitter<{ uri: string; results: protocol.Result[] }>();

  constructor(
    private readonly extensionPath: string,
    private readonly overrides: Overrides,
  ) {}

  /** Returns the client once any start is over, or throws if there is none. */
  async ready(): Promise<LanguageClient> {
    await this.lastChange;
    if (!this.client?.isRunning()) {
      throw new Error('The ZSDL server is not running. The command "ZSDL: Restart Server" starts it, or says why it cannot.');
    }
    return this.client;
  }

  /** Carries out a command of the server. It gives undefined if that was cancelled, or has failed and the user has been told. */
  async execute<Result>(command: string, argument: object): Promise<Result | undefined> {
    try {
      const client = await this.ready();
      return (await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] })) as Result;
    } catch (error) {
      showFailure(error);
      return undefined;
    }
  }

  restart(): Promise<void> {
    this.lastChange = this.stop().then(() => this.start());
    return this.lastChange;
  }

  stop(): Promise<void> {
    this.lastChange = this.lastChange.then(async () => {
      await this.client?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
      this.client = undefined;
    });
    return this.lastChange;
  }

  private async start(): Promise<void> {
    const program = findProgram(this.extensionPath);
    try {
      this.log.info(`Starting ${await probe(program)} (${program.command})`);
      this.client = this.createClient(program);
      await this.client.start();
    } catch (error) {
      void this.explain(`${messageOf(error)} ${program.advice}`);
    }
  }

  private createClient({ command, cwd }: Program): LanguageClient {
    const client = new LanguageClient("zsdl", "ZSDL", { command, args: ["lsp"], options: { cwd } }, this.clientOptions());
    client.onNotification(protocol.invariantsChangedEvent, ({ uri }) => this.specChanged.fire(vscode.Uri.parse(uri)));
    client.onNotification(protocol.resultsEvent, (params) => this.results.fire(params));
    client.onNotification(protocol.outcomesEvent, (params) => this.outcomes.fire(params));
    client.onNotification(protocol.touchedEvent, ({ uris }) => this.touched.fire(uris));
    client.onNotification(protocol.attachEvent, (params) => this.waiting.fire(params));
    client.onDidChangeState(({ newState }) => newState === State.Running && this.started.fire());
    return client;
  }

  private clientOptions(): LanguageClientOptions {
    return {
      documentSelector: [
        { language: "zsdl", scheme: "file" },
        { language: "zsdl", scheme: "untitled" },
        { pattern: "**/*.{jsonl,star}", scheme: "file" },
      ],
      outputChannel: this.log,
      initializationOptions: () => ({
        ...vscode.workspace.getConfiguration().get<object>("zsdl"),
        trusted: vscode.workspace.isTrusted,
        events: true,
        debugging: true,
        debugpyPath: bundledDebugpy(),
        bundledEngines: { folder: path.join(this.extensionPath, "bin", "engines", "node_modules"), node: process.execPath },
        clientCommands: { suggest: "editor.action.triggerSuggest", signature: "editor.action.triggerParameterHints" },
      }),
      synchronize: { configurationSection: "zsdl" },
      middleware: {
        executeCommand: (command, args, next): unknown => this.overrides[command]?.(args[0] as protocol.Selection) ?? next(command, args),
      },
    };
  }

  private async explain(problem: string): Promise<void> {
    this.log.error(problem);
    const choice = await vscode.window.showErrorMessage(forNotification(problem), "Open Setting", "Try Again");
    if (choice === "Open Setting") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "zsdl.path");
    } else if (choice === "Try Again") {
      await this.restart();
    }
  }
}

/** Tells the user why a request failed, unless they cancelled it. */
export function showFailure(error: unknown): void {
  if (!(error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled)) {
    void vscode.window.showErrorMessage(forNotification(messageOf(error)));
  }
}
