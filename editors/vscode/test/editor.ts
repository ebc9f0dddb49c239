// Drives VS Code, as code-server in Chromium, with the packaged extension and a copy of the example project.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";

export interface Setup {
  /** Files to add to the project. */
  files?: Record<string, string>;
  /** The user's settings. */
  settings?: Record<string, unknown>;
}

export class Editor {
  private constructor(
    readonly page: Page,
    readonly project: string,
    readonly close: () => Promise<void>,
  ) {}

  static async start({ files, settings }: Setup): Promise<Editor> {
    const dir = realpathSync(mkdtempSync(path.join(tmpdir(), "dbtls-vscode-")));
    const project = path.join(dir, "shop");
    cpSync("../../examples/shop", project, { recursive: true });
    for (const [name, text] of Object.entries(files ?? {})) write(path.join(project, name), text);
    write(path.join(dir, "data/User/settings.json"), JSON.stringify({ ...quietSettings, ...settings }));

    // conda-forge's launcher splits its arguments and hides the process, so its Node is run directly.
    const prefix = required("DBTLS_CODE_SERVER");
    const node = path.join(prefix, "bin/node");
    const args = [path.join(prefix, "share/code-server/out/node/entry.js"), `--config=${dir}/config.yaml`, `--user-data-dir=${dir}/data`, `--extensions-dir=${dir}/extensions`];
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: dir, XDG_CONFIG_HOME: dir };
    execFileSync(node, [...args, "--install-extension", required("DBTLS_VSIX")], { env });
    const flags = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const server = spawn(node, [...args, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const exited = once(server, "exit");

    let browser: Browser | undefined;
    const close = async (): Promise<void> => {
      await browser?.close();
      if (server.pid && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
      await exited;
      rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    };
    try {
      const url = await address(server);
      browser = await chromium.launch({
        executablePath: required("DBTLS_CHROMIUM"),
        args: ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
      });
      const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, permissions: ["clipboard-read", "clipboard-write"] });
      page.setDefaultTimeout(timeout);
      await page.goto(`${url}?folder=${encodeURIComponent(project)}`);
      const editor = new Editor(page, project, close);
      await editor.status.waitFor();
      return editor;
    } catch (error) {
      await close();
      throw error;
    }
  }

  get status(): Locator {
    return this.page.locator('[id="dbtls.dbtls.status"]');
  }

  get preview(): Locator {
    return this.page.locator('.monaco-editor[data-uri^="dbtls-preview:"]');
  }

  /** The webview that the panel shows. */
  get panel(): FrameLocator {
    return this.page.locator("iframe.webview.ready:visible").contentFrame().locator("#active-frame").contentFrame();
  }

  file(name: string): Locator {
    return this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${name}"]`);
  }

  async open(name: string): Promise<void> {
    await this.quickOpen(name, name);
    await this.focused(name);
  }

  focused(name: string): Promise<void> {
    return this.file(name).and(this.page.locator(".focused")).waitFor();
  }

  command(title: string): Promise<void> {
    return this.quickOpen(`>${title}`, title);
  }

  /** Opens the preview of a file, and waits for the focus to come back to the file. */
  async showPreview(name: string, text: string): Promise<void> {
    await this.open(name);
    await this.command("dbtls: Show Compiled SQL");
    await this.shows(this.preview, text);
    await this.page.locator(".editor-group-container.locked").waitFor();
    await this.focused(name);
  }

  /** Clicks a row of the quick pick that is open. */
  pick(text: string): Promise<void> {
    return this.row(text).click();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.page.locator('[id="status.editor.selection"]', { hasText: new RegExp(`Ln ${line}, Col ${column}\\b`) }).waitFor();
  }

  atLine(line: number): Promise<void> {
    return this.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` }).waitFor();
  }

  /** Waits for text in an editor's lines or lenses. */
  shows(editor: Locator, text: string): Promise<void> {
    return editor.locator(".view-line, .codelens-decoration", { hasText: text }).first().waitFor();
  }

  /** Accepts a completion. */
  async complete(label: string): Promise<void> {
    await this.summon(() => this.page.keyboard.press("Control+Space"), this.page.locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: label }));
    await this.page.keyboard.press("Enter");
  }

  /** Applies the first quick fix at the cursor. */
  async fix(title: string): Promise<void> {
    await this.summon(() => this.page.keyboard.press("Control+."), this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }));
    await this.page.keyboard.press("Enter");
  }

  private async quickOpen(query: string, row: string): Promise<void> {
    const ask = async (): Promise<void> => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(query, { timeout: patience });
    };
    await this.summon(ask, this.row(row));
    await this.pick(row);
  }

  private row(text: string): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: text }).first();
  }

  /** Opens a list until it has the row. VS Code fills a list once, and drops the request if the focus or the diagnostics change meanwhile. */
  private async summon(open: () => Promise<void>, row: Locator): Promise<void> {
    for (let left = timeout / patience; ; left--) {
      try {
        await open();
        await row.waitFor({ timeout: patience });
        return;
      } catch (error) {
        if (left <= 1) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }
}

/** How long any wait may take, and one try of many, in milliseconds. Only a failure or a starved machine comes near them. */
const timeout = 180_000;
const patience = 10_000;

const quietSettings = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "files.autoSave": "off",
  "security.workspace.trust.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function address(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    server.stdout?.on("data", (chunk: Buffer) => {
      const url = /http:\/\/127\.0\.0\.1:\d+\//.exec((output += chunk.toString()));
      if (url) resolve(url[0]);
    });
    server.on("exit", () => reject(new Error(`code-server ended:\n${output}`)));
  });
}

export function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}, or run this test through .ci/vscode.`);
  return value;
}

function write(file: string, text: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}
