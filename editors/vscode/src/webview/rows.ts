// The table of a row preview.
import type { Ready } from "../messages";
import type { RowsResult } from "../protocol";
import { count, html } from "./dom";

window.addEventListener("message", ({ data: { title, columns, rows, truncated } }: MessageEvent<RowsResult>) => {
  const numeric = columns.map((_, i) => rows.every((row) => /^(-?\d+(\.\d+)?)?$/.test(row[i] ?? "")));
  const align = (i: number): string => (numeric[i] ? "number" : "");
  const cell = (value: string | null, i: number): HTMLElement =>
    html("td", { className: value === null ? `null ${align(i)}` : align(i), title: value ?? "" }, value ?? "null");
  const body = html("tbody", {});
  rows.forEach((row, i) => body.append(html("tr", {}, html("th", { scope: "row" }, String(i + 1)), ...row.map(cell))));
  const head = html("tr", {}, html("th", {}), ...columns.map((name, i) => html("th", { scope: "col", className: align(i) }, name)));
  document.body.replaceChildren(
    html("header", {}, html("strong", {}, title), html("span", { className: "summary" }, (truncated ? "first " : "") + count(rows.length, "row"))),
    html("main", { tabIndex: 0 }, html("table", {}, html("thead", {}, head), body)),
  );
});
acquireVsCodeApi().postMessage("ready" satisfies Ready);
