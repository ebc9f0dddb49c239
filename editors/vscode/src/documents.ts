// Which documents the server serves, and how to get to a place in one.
import * as vscode from "vscode";
import type { Location, Range } from "vscode-languageclient";

/** SQL templates, whichever extension has claimed them. */
export const templates = [
  { scheme: "file", pattern: "**/*.{sql,sql.j2,sql.jinja,sql.jinja2}" },
  { scheme: "file", language: "sql" },
  { scheme: "file", language: "jinja-sql" },
];

export const served = [...templates, { scheme: "file", pattern: "**/*.{yml,yaml}" }];

/** The editor that has the focus, or else another on screen, whose document matches. */
export function findEditor(selector: vscode.DocumentSelector): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor && vscode.languages.match(selector, editor.document));
}

export function editorOf(uri: string): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document.uri.toString() === uri);
}

/** The spelling of a URI that VS Code uses, so that two can be compared. */
export function canonical(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Opens a place among the templates, so that it does not cover the preview. */
export async function reveal(location: Location): Promise<void> {
  const { start } = toRange(location.range);
  await vscode.window.showTextDocument(vscode.Uri.parse(location.uri), {
    viewColumn: (editorOf(canonical(location.uri)) ?? findEditor(served))?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(start, start),
  });
}
