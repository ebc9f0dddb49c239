// Runs the extension's grammars in VS Code's tokenizer, over the SQL grammar that code-server ships.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import manifest from "../package.json";
import { required } from "./editor";

/** In each template, the text between « and » has the scope, or with `!` does not have it. */
const cases = [
  ["«select» {{ a }}", "keyword.other"],
  ["{{ a }} «from» b", "keyword.other"],
  ["{{ «select» }}", "variable.other.jinja"],
  ["{{ «ref»('a') }}", "entity.name.function.jinja"],
  ["{{ a | «upper» }}", "support.function.filter.jinja"],
  ["{{ «none» }}", "constant.language.jinja"],
  ["{%- «for» a in b -%}", "keyword.control.jinja"],
  ["{% for a «in» b %}", "keyword.control.jinja"],
  ["{{ config(\n  «tags»='a') }}", "meta.embedded.jinja"],
  ["{{ {'a': {'b': 1}} ~ «c» }}", "variable.other.jinja"],
  ["{{ '}}' ~ «c» }}", "variable.other.jinja"],
  ["{{ 'it\\'s' }} «from»", "!string"],
  ["'{{ «a» }}'", "variable.other.jinja"],
  ["'{{ var('a') }}«b»'", "string.quoted.single.sql"],
  ["'{{ var('a') }}' «from»", "!string"],
  ["'a' «from» {{ b }} 'c'", "!string"],
  ['"{{ «a» }}"', "variable.other.jinja"],
  ["`{{ «a» }}`", "variable.other.jinja"],
  ["[{{ «a» }}]", "variable.other.jinja"],
  ["-- {{ «a» }}", "variable.other.jinja"],
  ["/* {% «if» a %} */", "keyword.control.jinja"],
  ["{# it's\n{{ «a» }} #}", "!variable"],
  ["{# it's #} «select»", "keyword.other"],
  ["{% raw %}{{ «a» }}{% endraw %}", "!variable"],
  ["{% raw %}{{ {% endraw %} «select»", "keyword.other"],
  ["{{ a\n{% endfor %} «select»", "keyword.other"],
  ["'{{«1»,2},{3,4}}'", "!meta.embedded.jinja"],
] as const;

const files = new Map(manifest.contributes.grammars.map((grammar) => [grammar.scopeName, grammar.path]));
files.set("source.sql", path.join(required("DBTLS_CODE_SERVER"), "share/code-server/lib/vscode/extensions/sql/syntaxes/sql.tmLanguage.json"));

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: (scope) => {
    const file = files.get(scope);
    return Promise.resolve(file ? parseRawGrammar(readFileSync(file, "utf8"), file) : null);
  },
  getInjections: (scope) =>
    manifest.contributes.grammars.filter(({ injectTo }) => injectTo?.some((host) => `${scope}.`.startsWith(`${host}.`))).map(({ scopeName }) => scopeName),
});

async function scopesAtMark(language: string, template: string): Promise<string[]> {
  const grammar = await registry.loadGrammar(language);
  assert.ok(grammar);
  let state = INITIAL;
  for (const line of template.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line.replace(/[«»]/g, ""), state);
    const at = line.indexOf("«");
    const token = tokens.find(({ startIndex, endIndex }) => startIndex <= at && at < endIndex);
    if (token) return token.scopes;
    state = ruleStack;
  }
  throw new Error(`${template} has no mark`);
}

for (const language of ["source.sql.dbtls", "source.sql"]) {
  void test(`tags are highlighted in ${language}`, async () => {
    for (const [template, want] of cases) {
      const scopes = await scopesAtMark(language, template);
      const found = scopes.some((scope) => scope.startsWith(want.replace("!", "")));
      assert.equal(found, !want.startsWith("!"), `${template}: want ${want}, got ${scopes.join(" ")}`);
    }
  });
}

void test("compiled SQL has no tags", async () => {
  assert.match((await scopesAtMark("source.dbtls-compiled", "select '{{ «a» }}'")).join(" "), /^source.dbtls-compiled string.quoted.single.sql$/);
});
