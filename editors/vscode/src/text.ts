// Specs and libraries write much of what we show. These keep that text inert.

/** For a notification, where `[label](command:…)` would become a link. */
export function forNotification(text: string): string {
  return text.replaceAll("](", "] (");
}

/** For a test's label, where `$(name)` would become an icon. */
export function forLabel(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** For a test run's output, which is a terminal. The text becomes whole lines. */
export function forTerminal(text: string): string {
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.replace(/[^\P{Cc}\t]/gu, "\uFFFD") + "\r\n")
    .join("");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
