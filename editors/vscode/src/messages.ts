// What passes between the extension and its webviews.
import type { LineageResult } from "./protocol";

/** Without a graph, notice says why there is none. */
export interface LineageState {
  depth: number;
  graph?: LineageResult;
  notice?: string;
}

export type LineageEvent = { depth: number } | { open: string };

/** Every webview sends this once it listens. */
export type Ready = "ready";
