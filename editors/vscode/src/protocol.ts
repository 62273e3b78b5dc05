// The server's additions to LSP. docs/lsp.md describes them.
import { type Location, NotificationType, type Position, RequestType } from "vscode-languageclient";

export interface Selection {
  uri: string;
  ids?: string[];
  table?: string;
  position?: Position;
  implementation?: string;
}

export interface Summary {
  message: string;
  problems: { uri: string; message: string }[];
}

export interface Spec {
  uri: string;
  name: string;
  items: Item[];
  implementations?: string[];
}

export interface Item {
  kind: "invariant" | "table" | "row";
  id: string;
  location: Location;
  description?: string;
  children?: Item[];
}

export interface Result {
  uri: string;
  id: string;
  status: "pass" | "fail" | "skip" | "error";
  message: string;
  durationMs: number;
  location: Location;
  failureLocation?: Location;
  stack?: { name: string; location: Location }[];
  expected?: string;
  actual?: string;
  output?: string;
  warnings?: string[];
}

export interface FileCoverage {
  uri: string;
  /** How often each line ran, by its number from 0. */
  lines: Record<string, number>;
}

export interface Attachment {
  token?: string;
  adapter: "debugpy" | "js-debug";
  host: string;
  port: number;
  configuration: { request: string };
}

export const runCommand = "zsdl.run";
export const debugCommand = "zsdl.debug";
export const strengthCommand = "zsdl.strength";
export const draftCommand = "zsdl.draft";
export const compileCommand = "zsdl.compile";

export const invariantsRequest = new RequestType<{ uri?: string }, Spec[], void>("zsdl/invariants");
export const runRequest = new RequestType<{ token: string; selections: Selection[]; follow: boolean; debug: boolean }, Summary, void>("zsdl/run");
export const coverageRequest = new RequestType<{ selections: Selection[] }, FileCoverage[], void>("zsdl/coverage");

export const resultsEvent = new NotificationType<{ token: string; results: Result[] }>("zsdl/results");
export const outcomesEvent = new NotificationType<{ uri: string; results: Result[] }>("zsdl/outcomes");
export const attachEvent = new NotificationType<Attachment>("zsdl/attach");
export const touchedEvent = new NotificationType<{ uris: string[] }>("zsdl/touched");
export const invariantsChangedEvent = new NotificationType<{ uri: string }>("zsdl/invariantsChanged");
