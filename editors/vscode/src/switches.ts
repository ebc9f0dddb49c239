// The pickers that change what the preview renders.
import * as vscode from "vscode";
import type { Preview } from "./preview";
import type { PreviewOptions } from "./protocol";
import { label } from "./text";

export async function pickSwitch(preview: Preview): Promise<void> {
  const { latest, good } = await preview.current();
  const items = ((latest ?? good)?.switches ?? []).flatMap(({ option, title, choices }): (vscode.QuickPickItem & { options?: PreviewOptions })[] => [
    { label: title, kind: vscode.QuickPickItemKind.Separator },
    ...choices.map((choice) => ({
      label: `$(${choice.active ? "check" : "blank"}) ${label(choice.label)}`,
      options: { [option]: choice.value },
    })),
  ]);
  const picked = await vscode.window.showQuickPick([...items, { label: "$(symbol-variable) Set vars…" }], { title: "Preview setting" });
  if (picked) await (picked.options ? preview.set(picked.options) : askVars(preview));
}

export async function askVars(preview: Preview): Promise<void> {
  const { latest, params } = await preview.current();
  const vars = params.options?.vars;
  const read = (latest?.vars ?? []).map(({ name, value }) => `${JSON.stringify(name)}: ${value}`);
  const text = await vscode.window.showInputBox({
    title: "Vars for the preview",
    prompt: "YAML, as for dbt's --vars. Empty goes back to the project's values.",
    placeHolder: "{start_year: 2023}",
    value: typeof vars === "string" ? vars : vars ? JSON.stringify(vars) : read.length > 0 ? `{${read.join(", ")}}` : "",
  });
  if (text !== undefined) await preview.set({ vars: text.trim() || undefined });
}
