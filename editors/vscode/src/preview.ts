import * as vscode from "vscode";
import { coalesce } from "./coalesce";
import { canonical, editorOf, findEditor, templates } from "./documents";
import type { CompileResult, CursorParams, Origin, PreviewOptions, PreviewParams } from "./protocol";
import type { Server } from "./server";
import { messageOf } from "./text";

/** One document shows every model in turn, so that following the active editor opens no tabs. */
export const previewUri = vscode.Uri.from({ scheme: "dbtls-preview", path: "/Compiled SQL" });
export const previewSelector = { scheme: previewUri.scheme };

/** What the preview shows. */
export interface Shown {
  params: PreviewParams;
  /** The last result without errors. It is out of date while there are errors. */
  good?: CompileResult;
  /** The last result, whose switches apply even to a broken template. */
  latest?: CompileResult;
  errors: CompileResult["errors"];
}

/** The compiled SQL of the template that the user is working on. */
export class Preview {
  shown?: Shown;
  private template?: string;
  private form: PreviewOptions["form"];
  private readonly options = new Map<string, PreviewOptions>();
  private readonly lastGood = new Map<string, CompileResult>();
  private origins = new Set<string>();
  private readonly textChanged = new vscode.EventEmitter<vscode.Uri>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly refresh = coalesce(() => this.compile());

  /** Fires after each answer, and when its text has reached the screen. */
  readonly onDidChange = this.changed.event;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    const refreshIfVisible = (): void => {
      if (this.editor) void this.refresh();
    };
    context.subscriptions.push(
      this.textChanged,
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(previewUri.scheme, {
        onDidChange: this.textChanged.event,
        provideTextDocumentContent: () => this.shown?.good?.sql ?? "",
      }),
      server.onDidChange(refreshIfVisible),
      vscode.window.onDidChangeVisibleTextEditors(refreshIfVisible),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        this.follow(editor);
        refreshIfVisible();
      }),
      // In a file of several snapshots or macros, the cursor picks one.
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor.document.uri.toString() === this.template) refreshIfVisible();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === previewUri.scheme) this.changed.fire();
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.lastGood.delete(uri.toString())),
    );
    this.follow(findEditor(templates));
    context.subscriptions.push(reopenAfterReload(context.workspaceState));
  }

  get editor(): vscode.TextEditor | undefined {
    return editorOf(previewUri.toString());
  }

  /** The template that commands act on, with the preview's setting and the cursor. */
  params(): CursorParams {
    const uri = this.template;
    if (!uri) throw new Error("Open a dbt model or a SQL template first.");
    const cursor = editorOf(uri)?.selection.active;
    return {
      textDocument: { uri },
      options: this.optionsOf(uri),
      position: cursor && { line: cursor.line, character: cursor.character },
    };
  }

  optionsOf(uri: string): PreviewOptions {
    return { form: this.form, ...this.options.get(canonical(uri)) };
  }

  /** Opens the preview beside the template. Options, such as a finding's witness, replace the template's own. */
  async show(params?: PreviewParams): Promise<void> {
    if (params) {
      this.template = canonical(params.textDocument.uri);
      if (params.options) this.options.set(this.template, params.options);
    } else {
      this.origins.clear();
      this.follow(vscode.window.activeTextEditor);
    }
    const source = editorOf(this.params().textDocument.uri);
    await this.refresh();
    if (this.editor) return;
    await vscode.window.showTextDocument(previewUri, { viewColumn: previewColumn() ?? vscode.ViewColumn.Beside, preview: false });
    // Other files do not open in a locked group, where they would cover the preview.
    const { all, activeTabGroup } = vscode.window.tabGroups;
    if (all.length > 1 && activeTabGroup.tabs.length === 1) await vscode.commands.executeCommand("workbench.action.lockEditorGroup");
    if (source) await vscode.window.showTextDocument(source.document, source.viewColumn);
  }

  /** Changes options. The form holds for every template; the rest have meaning for the current one alone. */
  async set({ form, ...rest }: PreviewOptions): Promise<void> {
    const { uri } = this.params().textDocument;
    this.form = form ?? this.form;
    this.options.set(uri, { ...this.options.get(uri), ...rest });
    await this.show({ textDocument: { uri } });
  }

  async reset(): Promise<void> {
    this.form = undefined;
    await this.show({ textDocument: this.params().textDocument, options: {} });
  }

  /** Compiles now, whether or not the preview is on screen. */
  async current(): Promise<Shown> {
    const { uri } = this.params().textDocument;
    await this.refresh();
    if (this.shown?.params.textDocument.uri !== uri) throw new Error("This file has no SQL to show. Open a model first.");
    return this.shown;
  }

  /** Keeps the model on screen if the user goes on to one of these places, so that a macro is edited against it. */
  stayFor(origins: Origin[]): void {
    this.origins = new Set(origins.map(({ location }) => canonical(location.uri)));
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!editor || !vscode.languages.match(templates, editor.document)) return;
    const uri = editor.document.uri.toString();
    if (this.origins.has(uri) && uri !== this.template) return;
    this.origins.clear();
    this.template = uri;
  }

  private async compile(): Promise<void> {
    if (!this.template) return;
    const params = this.params();
    const { uri } = params.textDocument;
    let latest: CompileResult | undefined, errors: Shown["errors"];
    try {
      latest = (await this.server.request("compile", params)) ?? undefined;
      if (!latest) return;
      errors = latest.errors;
      if (errors.length === 0) this.lastGood.set(uri, latest);
    } catch (error) {
      errors = [{ message: messageOf(error) }];
    }
    const before = this.shown?.good?.sql;
    this.shown = { params, latest, errors, good: this.lastGood.get(uri) };
    if (this.shown.good?.sql !== before) this.textChanged.fire(previewUri);
    this.changed.fire();
  }
}

/** The column of the preview's tab, even if another tab covers it. */
function previewColumn(): vscode.ViewColumn | undefined {
  const isPreview = ({ input }: vscode.Tab): boolean => input instanceof vscode.TabInputText && input.uri.scheme === previewUri.scheme;
  return vscode.window.tabGroups.all.find(({ tabs }) => tabs.some(isPreview))?.viewColumn;
}

/** VS Code restores the preview's group, empty and locked, but not a document that has no file. */
function reopenAfterReload(state: vscode.Memento): vscode.Disposable {
  const key = "previewColumn";
  const viewColumn = state.get<vscode.ViewColumn>(key);
  if (viewColumn && !previewColumn()) void vscode.window.showTextDocument(previewUri, { viewColumn, preview: false, preserveFocus: true });
  return vscode.window.tabGroups.onDidChangeTabs(() => state.update(key, previewColumn()));
}
