const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** In the reader's own time zone. */
export function formatMoment(iso: string): string {
  return MOMENT.format(new Date(iso));
}

export function formatCompact(count: number): string {
  return COMPACT.format(count);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function fileNameOf(path: string): string {
  return path.split(/[\\/]/).at(-1) || path;
}
