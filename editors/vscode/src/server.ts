import { accessSync, chmodSync, constants, existsSync } from "node:fs";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, State } from "vscode-languageclient/node";
import { coalesce } from "./coalesce";
import { served } from "./documents";
import { resolveProgram } from "./program";
import type { Requests } from "./protocol";
import { messageOf, notice } from "./text";

/** The dbtls process, across restarts. */
export class Server {
  private readonly log = vscode.window.createOutputChannel("dbtls");
  private readonly changed = new vscode.EventEmitter<void>();
  private client?: LanguageClient;
  private started = Promise.resolve();
  private readonly relaunch = coalesce(() => this.launch());

  /** Fires when earlier answers are out of date, also when the server starts or stops. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.log,
      this.changed,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration(async (event) => {
        if (event.affectsConfiguration("dbtls.serverPath")) await this.restart();
        else if (event.affectsConfiguration("dbtls")) await this.sendSettings();
      }),
    );
  }

  restart(): Promise<void> {
    return (this.started = this.relaunch());
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not answer is killed by the client, which has logged why.
    await client?.dispose().catch(() => undefined);
  }

  async request<M extends keyof Requests>(method: M, params: Requests[M][0], token?: vscode.CancellationToken): Promise<Requests[M][1]> {
    await this.started;
    if (!this.client?.isRunning()) throw new Error("The server is not running. Run “dbtls: Restart Server”.");
    const name = `dbtls/${method}`;
    return token ? this.client.sendRequest(name, params, token) : this.client.sendRequest(name, params);
  }

  private async launch(): Promise<void> {
    await this.stop();
    try {
      const client = new LanguageClient(
        "dbtls",
        // Not the workspace: Windows looks for a bare program name in the working folder.
        { command: this.program(), args: ["serve", "--stdio"], options: { cwd: homedir() } },
        {
          documentSelector: served,
          outputChannel: this.log,
          initializationOptions: settings,
          // The raw section would let a workspace declare itself trusted.
          middleware: { workspace: { configuration: ({ items }) => items.map(settings) } },
        },
      );
      client.onNotification("dbtls/didChange", () => this.changed.fire());
      client.onDidChangeState(({ newState }) => {
        if (newState !== State.Starting) this.changed.fire();
      });
      this.client = client;
      await client.start();
    } catch (error) {
      this.changed.fire();
      void vscode.window.showErrorMessage(notice(`dbtls could not start: ${messageOf(error)}. Check the setting dbtls.serverPath.`));
    }
  }

  private async sendSettings(): Promise<void> {
    await this.started;
    if (this.client?.isRunning()) await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: settings() });
  }

  private program(): string {
    const setting = vscode.workspace.getConfiguration("dbtls").get<string>("serverPath");
    if (setting) {
      return resolveProgram(setting, vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined);
    }
    const bundled = this.context.asAbsolutePath(process.platform === "win32" ? "server/dbtls.exe" : "server/dbtls");
    if (!existsSync(bundled)) return "dbtls";
    try {
      accessSync(bundled, constants.X_OK);
    } catch {
      chmodSync(bundled, 0o755); // A .vsix packed on Windows has no execute bits.
    }
    return bundled;
  }
}

function settings(): Record<string, unknown> {
  const config = vscode.workspace.getConfiguration("dbtls");
  const keys = ["target", "profile", "profilesDir", "vars", "incremental", "dbtPath"];
  return {
    ...Object.fromEntries(keys.map((key) => [key, config.get(key)])),
    trusted: vscode.workspace.isTrusted,
    clientCommands: ["dbtls.showPreview", "dbtls.showLineage", ...(vscode.workspace.isTrusted ? ["dbtls.previewRows"] : [])],
  };
}
