// Keeps the Testing view's specs, tables and rows equal to what the server lists.
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import * as protocol from "../protocol";
import type { Server } from "../server";
import { forLabel } from "../text";

const settleMs = 200;

export function toLocation({ uri, range: { start, end } }: Location): vscode.Location {
  return new vscode.Location(vscode.Uri.parse(uri), new vscode.Range(start.line, start.character, end.line, end.character));
}

/** One spelling for each URI, since the server and VS Code escape them differently. */
function canonical(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}

export function specOf(test: vscode.TestItem): vscode.TestItem {
  return test.parent ? specOf(test.parent) : test;
}

export function childrenOf(tests: vscode.TestItemCollection): vscode.TestItem[] {
  return Array.from(tests, ([, test]) => test);
}

export class TestTree implements vscode.Disposable {
  private readonly items = new WeakMap<vscode.TestItem, protocol.Item>();
  /** Specs to list again once typing pauses; `undefined` stands for the whole workspace. */
  private readonly stale = new Set<string | undefined>();
  private timer: NodeJS.Timeout | undefined;
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly controller: vscode.TestController,
    private readonly server: Server,
  ) {
    controller.resolveHandler = controller.refreshHandler = () => this.update(undefined);
    const specFiles = vscode.workspace.createFileSystemWatcher("**/*.zsdl");
    const listAll = () => this.updateSoon(undefined);
    this.subscriptions = [
      specFiles,
      specFiles.onDidChange((uri) => this.spec(uri.toString()) && this.updateSoon(uri.toString())),
      specFiles.onDidCreate(listAll),
      specFiles.onDidDelete(listAll),
      // The watcher says nothing of the files in a folder that is moved or deleted.
      vscode.workspace.onDidRenameFiles(listAll),
      vscode.workspace.onDidDeleteFiles(listAll),
      vscode.workspace.onDidChangeWorkspaceFolders(listAll),
      vscode.workspace.onDidCloseTextDocument(
        ({ uri }) => this.spec(uri.toString()) && !vscode.workspace.getWorkspaceFolder(uri) && listAll(),
      ),
      server.started.event(listAll),
      server.specChanged.event((uri) => this.updateSoon(uri.toString())),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  specs(): vscode.TestItem[] {
    return childrenOf(this.controller.items);
  }

  spec(uri: string): vscode.TestItem | undefined {
    return this.controller.items.get(canonical(uri));
  }

  /** Returns what the server said of a test, or undefined for a whole spec. */
  item(test: vscode.TestItem): protocol.Item | undefined {
    return this.items.get(test);
  }

  /** Returns the invariants and rows at or under a test, by id. */
  invariants(test: vscode.TestItem, found = new Map<string, vscode.TestItem>()): Map<string, vscode.TestItem> {
    const item = this.item(test);
    if (item && item.kind !== "table") {
      found.set(item.id, test);
    }
    test.children.forEach((child) => this.invariants(child, found));
    return found;
  }

  /** Lists one spec again, or with `undefined`, the whole workspace. */
  async update(uri: string | undefined): Promise<void> {
    let specs: protocol.Spec[];
    try {
      specs = await (await this.server.ready()).sendRequest(protocol.invariantsRequest, { uri });
    } catch {
      specs = []; // The file is gone, or the server is, which has its own message.
    }
    const listed = new Set(specs.map((spec) => this.put(spec)));
    for (const known of uri === undefined ? this.specs() : [this.spec(uri)]) {
      if (known && !listed.has(known)) {
        this.controller.items.delete(known.id);
      }
    }
  }

  private updateSoon(uri: string | undefined): void {
    this.stale.add(uri);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const uris = this.stale.has(undefined) ? [undefined] : [...this.stale];
      this.stale.clear();
      uris.forEach((each) => void this.update(each));
    }, settleMs);
  }

  private put(spec: protocol.Spec): vscode.TestItem {
    const uri = vscode.Uri.parse(spec.uri);
    const test = this.spec(spec.uri) ?? this.controller.createTestItem(uri.toString(), "", uri);
    const file = vscode.workspace.asRelativePath(uri);
    test.label = forLabel(spec.name || file);
    test.description = forLabel(file);
    this.controller.items.add(test);
    this.putChildren(test, spec.items);
    return test;
  }

  /** Tests that remain are changed in place, so that runs under way still reach them. */
  private putChildren(parent: vscode.TestItem, items: protocol.Item[]): void {
    const children = new Map<string, vscode.TestItem>();
    for (const item of items) {
      const { uri, range } = toLocation(item.location);
      const key = JSON.stringify([item.kind, item.id, uri.path]);
      const test = children.get(key) ?? parent.children.get(key) ?? this.controller.createTestItem(key, forLabel(item.id), uri);
      test.range = range;
      test.description = item.description && forLabel(item.description);
      test.sortText = String(children.size).padStart(9, "0");
      this.items.set(test, item);
      this.putChildren(test, item.children ?? []);
      children.set(key, test);
    }
    parent.children.replace([...children.values()]);
  }
}
