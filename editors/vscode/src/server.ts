// Starts, restarts and stops `zsdl lsp`.
import * as vscode from "vscode";
import { LanguageClient, type LanguageClientOptions, State } from "vscode-languageclient/node";
import { findProgram, probe, type Program } from "./program";
import * as protocol from "./protocol";
import { forNotification, messageOf } from "./text";

export class Server {
  private client: LanguageClient | undefined;
  /** Starts and stops take turns, so that quick changes of a setting leave one server. */
  private lastChange: Promise<void> = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("ZSDL", { log: true });

  readonly started = new vscode.EventEmitter<void>();
  readonly specChanged = new vscode.EventEmitter<vscode.Uri>();
  readonly touched = new vscode.EventEmitter<string[]>();
  readonly results = new vscode.EventEmitter<{ token: string; results: protocol.Result[] }>();
  readonly outcomes = new vscode.EventEmitter<{ uri: string; results: protocol.Result[] }>();

  /** `run` takes the place of the server's own run command in lenses and code actions. */
  constructor(
    private readonly extensionPath: string,
    private readonly run: (selection: protocol.Selection) => Promise<void>,
  ) {}

  /** Returns the client once any start is over, or throws if there is none. */
  async ready(): Promise<LanguageClient> {
    await this.lastChange;
    if (!this.client?.isRunning()) {
      throw new Error('The ZSDL server is not running. The command "ZSDL: Restart Server" starts it, or says why it cannot.');
    }
    return this.client;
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
        clientCommands: { suggest: "editor.action.triggerSuggest", signature: "editor.action.triggerParameterHints" },
      }),
      synchronize: { configurationSection: "zsdl" },
      middleware: {
        executeCommand: (command, args, next): unknown =>
          command === protocol.runCommand ? this.run(args[0] as protocol.Selection) : next(command, args),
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
