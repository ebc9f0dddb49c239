import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { Editor } from "./editor";

const files = {
  "models/typed.sql": "select\n1 as one\nfrom {{ ref('stg_tickets') }}\n",
  "models/completed.sql": "select\n\nfrom ",
  "models/keyed.sql": "select {{ surrogate_key(['team_id']) }} as team_key\nfrom {{ ref('stg_tickets') }}\n",
};

void describe("in a trusted workspace", () => {
  let editor: Editor;
  before(async () => {
    editor = await Editor.start({ files, settings: { "editor.autoClosingBrackets": "never", "editor.autoClosingQuotes": "never", "editor.wordWrap": "on" } });
  });
  after(() => editor.close());

  void test("the status item names the project and target", async () => {
    await editor.status.filter({ hasText: "shop · dev" }).waitFor();
  });

  void test("a broken loop gets a diagnostic, a new preview and a fix", async () => {
    const { keyboard } = editor.page;
    const model = editor.file("typed.sql");
    await editor.showPreview("typed.sql", "1 as one");
    await editor.shows(editor.preview, "dev · compiled");

    await editor.goTo(2, 9);
    await keyboard.type("{% for n in ['a', 'b'] %}");
    await editor.shows(editor.preview, "Out of date");
    await editor.shows(editor.preview, "1 as one");

    // A comma after the last item is legal in DuckDB, but a union with nothing after it is not.
    await keyboard.press("Control+A");
    await keyboard.press("Delete");
    await keyboard.insertText("{% for n in ['a', 'b'] %} select 1 as {{ n }}_total union all {% endfor %}");
    await editor.shows(editor.preview, "b_total");
    await model.locator(".squiggly-error").first().waitFor();

    await editor.goTo(1, 55);
    await editor.fix("loop.last");
    await editor.shows(model, "loop.last");
    await editor.preview.locator(".view-lines", { hasText: /b_total\s*$/ }).waitFor();
    await model.locator(".squiggly-error").first().waitFor({ state: "detached" });
  });

  void test("a ref and a macro argument complete, and a ref leads to its model", async () => {
    const { keyboard } = editor.page;
    const model = editor.file("completed.sql");
    await editor.open("completed.sql");
    await editor.goTo(3, 6);
    await keyboard.type("{{ ref('stg_ti') }}");
    await editor.goTo(3, 20);
    await editor.complete("stg_tickets");
    await editor.shows(model, "ref('stg_tickets')");

    await editor.goTo(2, 1);
    await keyboard.type("{{ surrogate_key(colu) }}");
    await editor.goTo(2, 22);
    await editor.complete("columns");
    await editor.shows(model, "surrogate_key(columns=");

    await editor.goTo(3, 17);
    await keyboard.press("F12");
    await editor.file("stg_tickets.sql").waitFor();
  });

  void test("the preview follows the model, and the cursor marks every iteration", async () => {
    await editor.showPreview("tickets_by_state.sql", "held_tickets");
    await editor.goTo(7, 6);
    await editor.preview.locator('.view-overlays [class*="TextEditorDecorationType"]').nth(2).waitFor();
    await editor.command("dbtls: Copy Compiled SQL");
    await editor.page.locator(".statusbar-item", { hasText: "Copied" }).waitFor();
    assert.match(await editor.page.evaluate<string>("navigator.clipboard.readText()"), /solved_tickets[^]*open_tickets[^]*held_tickets/);
  });

  void test("the preview switches to the run SQL and back", async () => {
    await editor.command("dbtls: Switch the Preview's Setting");
    await editor.pick("run SQL");
    await editor.shows(editor.preview, "create");
    await editor.preview.getByText("Reset").click();
    await editor.shows(editor.preview, "compiled");
  });

  void test("Enter in the preview leads to the macro, and the model stays on screen", async () => {
    await editor.open("keyed.sql");
    await editor.preview.getByText("coalesce").click();
    await editor.page.keyboard.press("Enter");
    await editor.pick("surrogate_key.sql");
    await editor.file("surrogate_key.sql").waitFor();
    await editor.atLine(2);
    await editor.shows(editor.preview, "team_key");
  });

  void test("a preview that needs the warehouse is marked inexact", async () => {
    await editor.open("tickets_by_found_state.sql");
    await editor.shows(editor.preview, "Inexact");
  });

  void test("a click in the lineage opens the model", async () => {
    await editor.open("tickets_by_state.sql");
    await editor.command("dbtls: Show Lineage");
    await editor.panel.locator(".node.focus", { hasText: "tickets_by_state" }).waitFor();
    await editor.panel.locator(".node", { hasText: "stg_tickets" }).click();
    await editor.file("stg_tickets.sql").waitFor();
    await editor.panel.locator(".node.focus", { hasText: "stg_tickets" }).waitFor();
  });

  void test("doctor answers after a restart", async () => {
    await editor.command("dbtls: Restart Server");
    await editor.command("dbtls: Doctor");
    await editor.shows(editor.page.locator(".output-view"), "shop");
  });
});

void test("an untrusted workspace cannot name the server", async () => {
  const editor = await Editor.start({
    files: { ".vscode/settings.json": JSON.stringify({ "dbtls.serverPath": "./absent" }) },
    settings: { "security.workspace.trust.enabled": true },
  });
  try {
    await editor.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
    await editor.status.filter({ hasText: "shop · dev" }).waitFor();
  } finally {
    await editor.close();
  }
});
