// The lineage graph, with its depth and zoom controls.
import type { LineageEvent, LineageState, Ready } from "../messages";
import type { LineageNode } from "../protocol";
import { count, html, svg } from "./dom";
import { arrange, type Box, type Link, type Picture } from "./layout";
import { Viewport } from "./viewport";

const vscode = acquireVsCodeApi();
const send = (message: LineageEvent | Ready): void => vscode.postMessage(message);

const depth = html("input", { type: "number", min: "1", max: "99", required: true });
depth.onchange = () => {
  if (depth.reportValidity()) send({ depth: depth.valueAsNumber });
};
const summary = html("span", { className: "summary", role: "status" });
const viewport = new Viewport();
const ruler = html("canvas", {}).getContext("2d");
document.body.append(
  html(
    "header",
    {},
    html("label", {}, "Depth ", depth),
    html("button", { ariaLabel: "Zoom out", onclick: () => viewport.zoom(0.8) }, "−"),
    html("button", { ariaLabel: "Zoom in", onclick: () => viewport.zoom(1.25) }, "+"),
    html("button", { onclick: () => viewport.fit() }, "Fit"),
    summary,
  ),
  viewport.element,
);

let drawn = "";
window.addEventListener("message", ({ data }: MessageEvent<LineageState>) => {
  // Most edits leave the graph as it was, and must leave the user's zoom and scroll alone.
  const key = JSON.stringify(data, (name, value: unknown) => (name === "location" ? undefined : value));
  if (key === drawn) return;
  drawn = key;
  depth.valueAsNumber = data.depth;
  const { graph } = data;
  if (!graph) {
    summary.textContent = data.notice ?? "";
    viewport.clear();
    return;
  }
  const nodes = count(graph.nodes.length, "node");
  summary.textContent = graph.truncated ? `The nearest ${nodes}. Click one to go on from there.` : nodes;
  const picture = arrange(graph, widthOf);
  viewport.show(draw(picture, graph.focus), picture, picture.boxes.find(({ node }) => node.id === graph.focus) ?? { x: 0, y: 0 });
});
send("ready");

function draw({ width, height, boxes, links }: Picture, focus: string): SVGSVGElement {
  const arrow = svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse" }, svg("path", { d: "M0 0L8 4L0 8z" }));
  const root = svg("svg", { viewBox: `0 0 ${width} ${height}` }, arrow);
  const touching = new Map(boxes.map((box): [Box, SVGElement[]] => [box, []]));
  for (const link of links) {
    const path = root.appendChild(svg("path", { class: "edge", d: curve(link), "marker-end": "url(#arrow)" }));
    touching.get(link.from)?.push(path);
    touching.get(link.to)?.push(path);
  }
  for (const [box, paths] of touching) {
    const element = root.appendChild(drawNode(box, box.node.id === focus));
    const light = (on: boolean) => () => paths.forEach((path) => path.classList.toggle("lit", on));
    element.onmouseenter = element.onfocus = light(true);
    element.onmouseleave = element.onblur = light(false);
  }
  return root;
}

function drawNode({ node, x, y, width, height }: Box, focus: boolean): SVGElement {
  const more = (n: number, at: number, anchor: string): SVGElement[] =>
    n > 0 ? [svg("text", { class: "more", x: at, y: 8, "text-anchor": anchor }, `+${n}`)] : [];
  const element = svg(
    "g",
    { class: focus ? "node focus" : "node", "data-kind": node.kind, transform: `translate(${x - width / 2} ${y - height / 2})`, tabindex: 0, role: "link" },
    svg("title", {}, node.id),
    svg("rect", { class: "box", width, height, rx: 4 }),
    svg("rect", { class: "kind", x: 5, y: 6, width: 3, height: height - 12, rx: 1.5 }),
    svg("text", { class: "name", x: 14, y: 17 }, node.name),
    svg("text", { class: "detail", x: 14, y: 32 }, detailOf(node)),
    ...more(node.moreParents, -4, "end"),
    ...more(node.moreChildren, width + 4, "start"),
  );
  element.onclick = () => send({ open: node.id });
  element.onkeydown = ({ key }) => {
    if (key === "Enter") send({ open: node.id });
  };
  return element;
}

function curve({ from, to, via }: Link): string {
  let last = { x: from.x + from.width / 2, y: from.y };
  let path = `M${last.x} ${last.y}`;
  for (const next of [...via, { x: to.x - to.width / 2, y: to.y }]) {
    const bend = Math.max(Math.abs(next.x - last.x) / 2, 20);
    path += `C${last.x + bend} ${last.y} ${next.x - bend} ${next.y} ${next.x} ${next.y}`;
    last = next;
  }
  return path;
}

function detailOf({ kind, materialized }: LineageNode): string {
  return kind === "model" && materialized ? materialized : kind;
}

function widthOf(node: LineageNode): number {
  if (!ruler) return 200;
  ruler.font = `600 13px ${getComputedStyle(document.body).fontFamily}`;
  return Math.max(ruler.measureText(node.name).width, ruler.measureText(detailOf(node)).width) + 26;
}
