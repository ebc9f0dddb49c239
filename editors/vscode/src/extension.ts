// The extension shows what the server says, and holds no analysis of its own.
import * as vscode from "vscode";
import { reveal } from "./documents";
import { Lineage } from "./lineage";
import { markPreview } from "./marks";
import { Panel } from "./panel";
import { Preview } from "./preview";
import type { LineageParams, PreviewParams, RowsParams, RowsResult } from "./protocol";
import { Server } from "./server";
import { doctor, selectTarget, showStatus } from "./status";
import { askVars, pickSwitch } from "./switches";
import { CursorSync, goToOrigin } from "./sync";
import { label, messageOf, notice } from "./text";
import { goToWarehouseError, previewRows, refreshWarehouse } from "./warehouse";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const preview = new Preview(context, server);
  const sync = new CursorSync(context, server, preview);
  const lineage = new Lineage(context, server);
  const rows = new Panel<RowsResult>(context, "rows");
  const report = vscode.window.createOutputChannel("dbtls doctor");

  context.subscriptions.push(
    report,
    markPreview(preview),
    showStatus(server),
    command("showPreview", (params?: PreviewParams) => preview.show(params)),
    command("switch", () => pickSwitch(preview)),
    command("setVars", () => askVars(preview)),
    command("resetPreview", () => preview.reset()),
    command("copyCompiled", () => copyCompiled(preview)),
    command("goToTemplate", () => goToTemplate(preview, sync)),
    command("goToWarehouseError", () => goToWarehouseError(server, preview)),
    command("refreshWarehouse", () => refreshWarehouse(server, preview)),
    command("previewRows", (params?: RowsParams) => previewRows(server, preview, rows, params)),
    command("showLineage", (params?: LineageParams) => lineage.show(params)),
    command("selectTarget", () => selectTarget(server)),
    command("doctor", () => doctor(server, report)),
    command("restart", () => server.restart()),
    vscode.commands.registerCommand("dbtls.reveal", reveal),
    vscode.commands.registerCommand("dbtls.explain", (reasons: string[]) => vscode.window.showInformationMessage(notice(reasons.join(" · ")))),
  );
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

/** Registers a command that reports its failure. Lenses pass it the server's parameters; menus pass a Uri, which is dropped. */
function command(name: string, run: (params?: PreviewParams) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(`dbtls.${name}`, async (argument?: Partial<PreviewParams>) => {
    try {
      await run(argument?.textDocument && { ...argument, textDocument: argument.textDocument });
    } catch (error) {
      void vscode.window.showErrorMessage(notice(messageOf(error)));
    }
  });
}

async function copyCompiled(preview: Preview): Promise<void> {
  const { good, errors } = await preview.current();
  if (!good || errors[0]) throw new Error(`Nothing was copied, as the template does not compile: ${errors[0]?.message ?? ""}`);
  await vscode.env.clipboard.writeText(good.sql);
  if (good.exact) vscode.window.setStatusBarMessage(`Copied the SQL of ${label(good.title)}`, 3000);
  else void vscode.window.showWarningMessage("Copied, but parts of this SQL are guesses. The preview marks them.");
}

async function goToTemplate(preview: Preview, sync: CursorSync): Promise<void> {
  if (!preview.editor) return;
  const origins = await sync.origins(preview.editor.selection.active);
  if (origins.length > 0) await goToOrigin(preview, origins);
  else vscode.window.setStatusBarMessage(preview.shown?.errors[0] ? "The preview is out of date: fix the template first" : "No template line printed this", 3000);
}
