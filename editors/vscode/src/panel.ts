import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Ready } from "./messages";

/** A webview in the bottom panel that draws a state. Data reaches it as messages, never as HTML. */
export class Panel<State> {
  private view?: vscode.WebviewView;
  private state?: State;

  constructor(
    context: vscode.ExtensionContext,
    private readonly name: "lineage" | "rows",
    listener?: { onVisible(): unknown; onEvent(event: unknown): unknown },
  ) {
    const resolveWebviewView = (view: vscode.WebviewView): void => {
      this.view = view;
      view.onDidDispose(() => (this.view = undefined));
      // A hidden view is unloaded, and is ready again each time it is shown.
      view.webview.onDidReceiveMessage((message: unknown) => {
        if (message !== ("ready" satisfies Ready)) return listener?.onEvent(message);
        if (this.state) this.set(this.state);
        return listener?.onVisible();
      });
      load(view.webview, context.extensionUri, name);
    };
    context.subscriptions.push(vscode.window.registerWebviewViewProvider(`dbtls.${name}`, { resolveWebviewView }));
  }

  get visible(): boolean {
    return this.view?.visible ?? false;
  }

  set(state: State): void {
    this.state = state;
    void this.view?.webview.postMessage(state);
  }

  async show(): Promise<void> {
    await vscode.commands.executeCommand("setContext", `dbtls.${this.name}.used`, true);
    await vscode.commands.executeCommand(`dbtls.${this.name}.focus`, { preserveFocus: true });
  }
}

function load(webview: vscode.Webview, root: vscode.Uri, name: string): void {
  const nonce = randomUUID();
  const url = (path: string): string => webview.asWebviewUri(vscode.Uri.joinPath(root, path)).toString();
  webview.options = { enableScripts: true, localResourceRoots: ["out", "media"].map((dir) => vscode.Uri.joinPath(root, dir)) };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<title>${name}</title>
<link rel="stylesheet" href="${url("media/panel.css")}">
</head>
<body><script nonce="${nonce}" src="${url(`out/${name}.js`)}"></script></body>
</html>`;
}
