// VS Code gives meaning to some text in labels and notifications; names and messages from a project must stay text.

/** Keeps `$(name)` from becoming an icon in a lens, a status item or a quick pick, which show one line. */
export function label(text: string): string {
  return text.replaceAll("$(", "$\u200b(").replace(/\s*\n\s*/g, " ");
}

/** Keeps `[text](command:…)` from becoming a link in a notification. */
export function notice(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
