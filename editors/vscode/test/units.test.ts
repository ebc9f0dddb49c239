import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { coalesce } from "../src/coalesce";
import { resolveProgram } from "../src/program";
import type { LineageNode } from "../src/protocol";
import { label, notice } from "../src/text";
import { arrange } from "../src/webview/layout";

void test("calls during a run share one later run, even if it fails", async () => {
  let runs = 0;
  let fail = (): void => undefined;
  const run = coalesce(() => (++runs === 1 ? new Promise((_, reject) => (fail = reject)) : Promise.resolve()));
  const first = run();
  await Promise.resolve();
  const later = [run(), run(), run()];
  assert.equal(runs, 1);
  fail();
  await assert.rejects(first);
  await Promise.all(later);
  assert.equal(runs, 2);
});

void test("a relative server path needs a trusted folder", () => {
  assert.equal(resolveProgram("bin/dbtls", "/shop"), path.resolve("/shop/bin/dbtls"));
  assert.equal(resolveProgram("dbtls", undefined), "dbtls");
  assert.throws(() => resolveProgram("./dbtls", undefined), /trusted/);
});

void test("a project's text makes no link or icon", () => {
  assert.doesNotMatch(notice("[a](command:b)"), /\]\(/);
  assert.doesNotMatch(label("$(zap)\nb"), /\$\(|\n/);
});

void test("a dense graph keeps every edge, and each points right", () => {
  const node = (id: string, distance: number): LineageNode => ({ id, name: id, kind: "model", package: "p", materialized: "view", distance, moreParents: 0, moreChildren: 0 });
  const layer = (distance: number): LineageNode[] => Array.from({ length: 20 }, (_, i) => node(`${distance}.${i}`, distance));
  const layers = [layer(-1), [node("focus", 0)], layer(1), layer(2)];
  const edges = layers.flatMap((parents, i) => parents.flatMap((from) => (layers[i + 1] ?? []).map((to) => ({ from: from.id, to: to.id }))));
  edges.push({ from: "1.0", to: "1.1" });
  const { links } = arrange({ focus: "focus", nodes: layers.flat(), edges, truncated: false }, () => 100);
  assert.equal(links.length, edges.length);
  assert.ok(links.every(({ from, to }) => from.x < to.x));
});
