import { distance } from "fastest-levenshtein";

/** 1234567 as `1,234,567`. Written out because the first use of `Intl` adds about 10 ms to start-up. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatShare(share: number): string {
  // A share short of the whole never reads as 100%.
  const tenths = share < 1 ? Math.min(999, Math.round(share * 1000)) : Math.round(share * 1000);
  return `${tenths / 10}%`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${milliseconds} ms`;
  const seconds = Math.round(milliseconds / 1000);
  return seconds < 120 ? `${(milliseconds / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function plural(count: number, noun: string, nouns: string = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** A list for a message, cut short after `most` items. */
export function listed(items: readonly string[], most: number = 20): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${formatCount(rest)} more` : "");
}

/** A user's value for a message: quoted, on one line, and cut short. */
export function quoted(value: unknown, most: number = 80): string {
  const text = String(value);
  return JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text);
}

/** The known name that `name` is most likely a slip for. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  let best: string | undefined;
  let fewestEdits = Math.max(2, Math.floor(name.length / 3)) + 1;
  for (const candidate of known) {
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    // Among equals the nearer length wins, as a swap of two letters counts as two edits here.
    const isCloser = edits < fewestEdits || (edits === fewestEdits && best && candidate.length === name.length);
    if (isCloser && edits < name.length) [best, fewestEdits] = [candidate, edits];
  }
  return best;
}

/** The end of a message about an unknown name: the likely one, then the known ones. */
export function suggest(name: string, known: readonly string[], things: string): string {
  const likely = nearest(name, known);
  return `${likely ? `Did you mean ${likely}? ` : ""}The ${things} are: ${listed(known, 40)}.`;
}

/** A score to three places. One short of certain never reads as 1. */
export function formatScore(score: number): string {
  return score < 1 ? Math.min(score, 0.999).toFixed(3) : "1.000";
}
