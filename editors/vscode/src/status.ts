// The status item, and the commands about the project as a whole.
import * as vscode from "vscode";
import { coalesce } from "./coalesce";
import { findEditor, served } from "./documents";
import type { Requests } from "./protocol";
import type { Server } from "./server";
import { label, messageOf } from "./text";

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "dbtls";
  const update = coalesce(async () => {
    try {
      const { text, detail, project } = await server.request("status", currentDocument());
      item.text = `$(${project?.standIn ? "warning" : "database"}) ${label(text)}`;
      item.tooltip = detail;
      item.command = project && project.targets.length > 1 ? "dbtls.selectTarget" : "dbtls.doctor";
    } catch (error) {
      item.text = "$(error) dbtls";
      item.tooltip = messageOf(error);
      item.command = "dbtls.restart";
    }
    item.show();
  });
  return vscode.Disposable.from(item, server.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}

export async function selectTarget(server: Server): Promise<void> {
  const { project } = await server.request("status", currentDocument());
  if (!project) throw new Error("Targets belong to a dbt project. Open a model first.");
  const picked = await vscode.window.showQuickPick(
    [
      ...project.targets.map((target) => ({ label: label(target), description: target === project.target ? "current" : "", target })),
      { label: "The profile's default", target: undefined },
    ],
    { title: `Target of ${project.name}` },
  );
  const scope = vscode.workspace.workspaceFolders ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global;
  if (picked) await vscode.workspace.getConfiguration("dbtls").update("target", picked.target, scope);
}

export async function doctor(server: Server, output: vscode.OutputChannel): Promise<void> {
  output.replace((await server.request("doctor", currentDocument())).text);
  output.show(true);
}

function currentDocument(): Requests["status"][0] {
  const uri = findEditor(served)?.document.uri.toString();
  return uri ? { textDocument: { uri } } : {};
}
