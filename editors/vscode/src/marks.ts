// What the preview says about its text: the setting, errors and notes above it, and marks on guessed parts.
import * as vscode from "vscode";
import { toRange } from "./documents";
import { type Preview, previewSelector, previewUri, type Shown } from "./preview";
import { label } from "./text";

export function markPreview(preview: Preview): vscode.Disposable {
  const warning = new vscode.ThemeColor("editorWarning.foreground");
  const inexact = vscode.window.createTextEditorDecorationType({
    borderColor: warning,
    borderStyle: "dashed",
    borderWidth: "1px",
    borderRadius: "2px",
    overviewRulerColor: warning,
  });
  const stale = vscode.window.createTextEditorDecorationType({ opacity: "0.6" });
  const headerChanged = new vscode.EventEmitter<void>();
  const badgeChanged = new vscode.EventEmitter<vscode.Uri>();
  let header: vscode.Command[] = [];

  const draw = (): void => {
    const { editor, shown } = preview;
    if (!editor || !shown) return;
    editor.setDecorations(stale, shown.errors.length > 0 ? [new vscode.Range(0, 0, editor.document.lineCount, 0)] : []);
    editor.setDecorations(
      inexact,
      (shown.good?.inexact ?? []).map(({ range, reason }) => ({
        range: toRange(range),
        hoverMessage: new vscode.MarkdownString("**Inexact:** ").appendText(reason),
      })),
    );
    const next = headerOf(shown);
    if (JSON.stringify(next) === JSON.stringify(header)) return;
    header = next;
    headerChanged.fire();
    badgeChanged.fire(previewUri);
  };

  return vscode.Disposable.from(
    inexact,
    stale,
    headerChanged,
    badgeChanged,
    preview.onDidChange(draw),
    // An editor that loses the focus drops its pending request for lenses.
    vscode.window.onDidChangeActiveTextEditor(() => headerChanged.fire()),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: badgeChanged.event,
      provideFileDecoration: (uri) => (uri.scheme === previewUri.scheme && preview.shown ? badgeOf(preview.shown) : undefined),
    }),
    vscode.languages.registerCodeLensProvider(previewSelector, {
      onDidChangeCodeLenses: headerChanged.event,
      provideCodeLenses: () => header.map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)),
    }),
  );
}

/** The header scrolls away with the text; the tab stays in view. */
function badgeOf({ good, errors }: Shown): vscode.FileDecoration | undefined {
  if (errors.length > 0) return new vscode.FileDecoration("!", "Out of date", new vscode.ThemeColor("list.errorForeground"));
  return good?.exact === false ? new vscode.FileDecoration("≈", "Inexact", new vscode.ThemeColor("list.warningForeground")) : undefined;
}

/** The header is one line that a narrow editor cuts off, so what bears on trust comes first. */
function headerOf({ params, good, latest, errors }: Shown): vscode.Command[] {
  const header: vscode.Command[] = [];
  const [error] = errors;
  if (error) {
    header.push({
      title: `$(error) ${good ? "Out of date" : "Cannot compile"}: ${label(error.message)}`,
      tooltip: errors.map(({ message }) => message).join("\n"),
      command: error.location ? "dbtls.reveal" : "",
      arguments: [error.location],
    });
  } else if (good && (!good.exact || good.notes.length > 0)) {
    const reasons = [...new Set([...good.notes, ...good.inexact.map(({ reason }) => reason)])];
    header.push({
      title: good.exact ? "$(info) Notes" : "$(warning) Inexact",
      tooltip: reasons.join("\n"),
      command: "dbtls.explain",
      arguments: [reasons],
    });
  }
  const result = good ?? latest;
  if (result) {
    header.push({ title: label(`${result.title} · ${result.setting}`), tooltip: "Switch the setting", command: "dbtls.switch" });
    if (result.vars.length > 0) header.push({ title: "Set vars", command: "dbtls.setVars" });
  }
  if (Object.values(params.options ?? {}).some((value) => value !== undefined)) {
    header.push({ title: "Reset", tooltip: "Go back to the workspace's settings", command: "dbtls.resetPreview" });
  }
  return header;
}
