import * as vscode from "vscode";
import { coalesce } from "./coalesce";
import { reveal, templates, toRange } from "./documents";
import { type Preview, previewSelector } from "./preview";
import type { CursorParams, Origin } from "./protocol";
import type { Server } from "./server";
import { label } from "./text";

/** Ties places in a template to what they printed, in both directions. */
export class CursorSync {
  private readonly printed = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
  });

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly preview: Preview,
  ) {
    const highlight = coalesce(() => this.highlight());
    context.subscriptions.push(
      this.printed,
      preview.onDidChange(highlight),
      vscode.window.onDidChangeTextEditorSelection(highlight),
      vscode.languages.registerDefinitionProvider(previewSelector, {
        provideDefinition: async (_, position) => {
          const origins = (await this.origins(position)).slice(0, 1);
          preview.stayFor(origins);
          return origins.map(({ location }) => new vscode.Location(vscode.Uri.parse(location.uri), toRange(location.range)));
        },
      }),
      vscode.languages.registerHoverProvider(previewSelector, {
        provideHover: async (_, position) =>
          new vscode.Hover((await this.origins(position)).map((origin) => new vscode.MarkdownString().appendText(origin.label))),
      }),
    );
  }

  /** Where the text at a position of the preview came from; nothing while the text is out of date. */
  async origins(position: vscode.Position): Promise<Origin[]> {
    const params = this.params(position);
    if (!params) return [];
    const { id, origins } = await this.server.request("toTemplate", params);
    return id === this.preview.shown?.good?.id ? origins : [];
  }

  private async highlight(): Promise<void> {
    if (!this.preview.editor) return;
    const ranges = await this.printedAtCursor();
    const editor = this.preview.editor as vscode.TextEditor | undefined;
    if (!editor) return;
    editor.setDecorations(this.printed, ranges);
    const inView = ranges.some((range) => editor.visibleRanges.some((visible) => visible.intersection(range)));
    if (ranges[0] && !inView) editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenter);
  }

  private async printedAtCursor(): Promise<vscode.Range[]> {
    const source = vscode.window.activeTextEditor;
    if (!source || !vscode.languages.match(templates, source.document)) return [];
    const params = this.params(source.selection.active);
    if (!params) return [];
    // A failure here is one that the preview's header reports.
    const result = await this.server.request("toCompiled", { ...params, source: { uri: source.document.uri.toString() } }).catch(() => undefined);
    return result && result.id === this.preview.shown?.good?.id ? result.ranges.map(toRange) : [];
  }

  private params({ line, character }: vscode.Position): CursorParams | undefined {
    const { shown } = this.preview;
    if (!shown?.good || shown.errors.length > 0) return undefined;
    const { textDocument, options } = shown.params;
    return { textDocument, options: { ...options, subject: shown.good.subject }, position: { line, character } };
  }
}

/** Goes to the one origin, or to the user's pick along a chain of macro calls. */
export async function goToOrigin(preview: Preview, origins: Origin[]): Promise<void> {
  const items = origins.map((origin) => ({ ...origin, label: label(origin.label) }));
  const picked = items.length > 1 ? await vscode.window.showQuickPick(items, { title: "Go to template" }) : items[0];
  if (!picked) return;
  // The last origin is in the model itself.
  preview.stayFor(picked.location.uri === origins.at(-1)?.location.uri ? [] : [picked]);
  await reveal(picked.location);
}
