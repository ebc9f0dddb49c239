import * as vscode from "vscode";
import { coalesce } from "./coalesce";
import { canonical, findEditor, reveal, served } from "./documents";
import type { LineageEvent, LineageState } from "./messages";
import { Panel } from "./panel";
import type { LineageParams, LineageResult } from "./protocol";
import type { Server } from "./server";
import { messageOf } from "./text";

/** The graph around the active model. */
export class Lineage {
  private readonly panel: Panel<LineageState>;
  private readonly refresh = coalesce(() => this.ask());
  private depth = 2;
  private centre?: LineageParams;
  private graph?: LineageResult;
  /** The file of the node that was clicked: a YAML file holds many, so opening it must not move the centre. */
  private opened?: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.panel = new Panel<LineageState>(context, "lineage", { onVisible: this.refresh, onEvent: (event) => this.handle(event as LineageEvent) });
    context.subscriptions.push(
      server.onDidChange(this.refresh),
      vscode.window.onDidChangeActiveTextEditor(async (editor) => {
        if (!editor || !vscode.languages.match(served, editor.document)) return;
        const uri = editor.document.uri.toString();
        if (uri === this.opened) return;
        this.opened = undefined;
        this.centre = { textDocument: { uri } };
        await this.refresh();
      }),
    );
  }

  async show(params?: LineageParams): Promise<void> {
    const uri = findEditor(served)?.document.uri.toString();
    this.centre = params ?? (uri ? { textDocument: { uri } } : undefined);
    await this.panel.show();
    await this.refresh();
  }

  private async handle(event: LineageEvent): Promise<void> {
    if ("depth" in event) {
      this.depth = event.depth;
    } else if (this.centre) {
      const location = this.graph?.nodes.find(({ id }) => id === event.open)?.location;
      this.centre = { textDocument: this.centre.textDocument, node: event.open };
      this.opened = location && canonical(location.uri);
      if (location) await reveal(location);
    }
    await this.refresh();
  }

  private async ask(): Promise<void> {
    if (!this.panel.visible) return;
    const { centre, depth } = this;
    let notice = "Open a model, seed or snapshot of a dbt project to see its lineage.";
    try {
      this.graph = (centre && (await this.server.request("lineage", { ...centre, depth }))) ?? undefined;
    } catch (error) {
      this.graph = undefined;
      notice = messageOf(error);
    }
    this.panel.set(this.graph ? { depth, graph: this.graph } : { depth, notice });
  }
}
