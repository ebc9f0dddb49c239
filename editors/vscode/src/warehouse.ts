// The commands that concern the warehouse.
import * as vscode from "vscode";
import type { Panel } from "./panel";
import type { Preview } from "./preview";
import type { RowsParams, RowsResult } from "./protocol";
import type { Server } from "./server";
import { goToOrigin } from "./sync";
import { notice } from "./text";

export async function previewRows(server: Server, preview: Preview, panel: Panel<RowsResult>, lens?: RowsParams): Promise<void> {
  const params = lens ? { ...lens, options: { ...preview.optionsOf(lens.textDocument.uri), ...lens.options } } : preview.params();
  const limit = vscode.workspace.getConfiguration("dbtls").get<number>("rowLimit");
  const rows = await runDbt("Fetching rows", (token) => server.request("previewRows", { limit, ...params }, token));
  if (!rows) return;
  panel.set(rows);
  await panel.show();
}

export async function refreshWarehouse(server: Server, preview: Preview): Promise<void> {
  const result = await runDbt("Asking the warehouse", (token) => server.request("refreshWarehouse", preview.params(), token));
  if (result) void vscode.window.showInformationMessage(notice(result.message));
}

export async function goToWarehouseError(server: Server, preview: Preview): Promise<void> {
  const { textDocument } = preview.params();
  // The input box joins pasted lines, and the caret under a line of an error tells its column.
  const copied = await vscode.env.clipboard.readText();
  const typed = await vscode.window.showInputBox({
    title: "Go to warehouse error",
    prompt: "Type its line or line:column, or press Enter to use the error on the clipboard.",
    placeHolder: copied.trim().slice(0, 200) || "24:7",
  });
  if (typed === undefined) return;
  const { origins, sure, notes } = await server.request("where", { textDocument, text: typed.trim() || copied });
  if (!sure) void vscode.window.showWarningMessage(notice(["This may not be the right line.", ...notes].join(" ")));
  else if (notes.length > 0) void vscode.window.showInformationMessage(notice(notes.join(" ")));
  await goToOrigin(preview, origins);
}

/** Returns undefined if the user cancels. */
async function runDbt<T>(title: string, request: (token: vscode.CancellationToken) => Promise<T>): Promise<T | undefined> {
  if (!vscode.workspace.isTrusted) throw new Error("This command runs dbt, so it needs a trusted workspace. Run “Workspaces: Manage Workspace Trust”.");
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title, cancellable: true }, (_, token) =>
    request(token).catch((error: unknown) => {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }),
  );
}
