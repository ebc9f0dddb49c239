// What the server adds to LSP, as docs/protocol.md describes it.
import type { Location, Position, Range, TextDocumentIdentifier } from "vscode-languageclient";

/** The parameters and the result of each request, by its name after "dbtls/". */
export interface Requests {
  compile: [CursorParams, CompileResult | null];
  toCompiled: [CursorParams & { source?: TextDocumentIdentifier }, { id: string; ranges: Range[] }];
  toTemplate: [CursorParams, { id: string; origins: Origin[] }];
  status: [{ textDocument?: TextDocumentIdentifier }, StatusResult];
  doctor: [{ textDocument?: TextDocumentIdentifier }, { text: string }];
  lineage: [LineageParams, LineageResult | null];
  where: [{ textDocument: TextDocumentIdentifier; text: string }, { origins: Origin[]; sure: boolean; notes: string[] }];
  refreshWarehouse: [PreviewParams, { message: string }];
  previewRows: [RowsParams, RowsResult];
}

export interface PreviewParams {
  textDocument: TextDocumentIdentifier;
  options?: PreviewOptions;
}

export interface CursorParams extends PreviewParams {
  position?: Position;
}

export interface PreviewOptions {
  form?: "compiled" | "run";
  incremental?: boolean;
  target?: string;
  vars?: object | string;
  subject?: string;
}

export interface CompileResult {
  sql: string;
  exact: boolean;
  id: string;
  subject: string;
  title: string;
  setting: string;
  inexact: { range: Range; reason: string }[];
  notes: string[];
  errors: { message: string; location?: Location }[];
  switches: Switch[];
  vars: { name: string; value: string }[];
}

export interface Switch {
  option: "form" | "incremental" | "target" | "subject";
  title: string;
  choices: { label: string; value: string | boolean; active: boolean }[];
}

export interface Origin {
  location: Location;
  label: string;
}

export interface StatusResult {
  version: string;
  text: string;
  detail: string;
  project?: { name: string; target: string; targets: string[]; standIn: boolean };
}

export interface LineageParams {
  textDocument: TextDocumentIdentifier;
  node?: string;
  depth?: number;
}

export interface LineageResult {
  focus: string;
  nodes: LineageNode[];
  edges: { from: string; to: string }[];
  truncated: boolean;
}

export interface LineageNode {
  id: string;
  name: string;
  kind: string;
  package: string;
  materialized: string;
  location?: Location;
  distance: number;
  moreParents: number;
  moreChildren: number;
}

export interface RowsParams extends CursorParams {
  limit?: number;
}

export interface RowsResult {
  title: string;
  columns: string[];
  rows: (string | null)[][];
  truncated: boolean;
}
