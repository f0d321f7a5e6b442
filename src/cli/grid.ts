import stringWidth from "string-width";
import { listed } from "../core/words.js";
import { harmless, paintData, type Style } from "./terminal.js";

export type Cell = string | null | { readonly text: string | null; readonly style?: Style };

export interface GridOptions {
  readonly header?: readonly string[];
  /** The positions of the columns that hold numbers. */
  readonly alignRight?: readonly number[];
  /** The positions of the columns that are never cut, such as ids to copy. */
  readonly whole?: readonly number[];
  /** A column is cut no narrower than this; the columns that then do not fit are left out. */
  readonly narrowest?: number;
  readonly indent?: number;
  /** The terminal's width by default. Where stdout is no terminal, nothing is cut. */
  readonly width?: number;
}

const GAP = 2;
/** Where nothing is cut, one long value pushes its own row out of line, and not every row. */
const WIDEST = 60;

/** Text from the data, on one line and unable to drive the terminal. */
export function oneLine(text: string): string {
  return harmless(text).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}

function cut(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let kept = "";
  for (const character of text) {
    if (stringWidth(kept + character) >= width) break;
    kept += character;
  }
  return `${kept}…`;
}

/** The widths of as many columns as fit, with the widest ones giving way first. */
function fitWidths(wanted: readonly number[], room: number, { whole = [], narrowest = 6 }: GridOptions): number[] {
  const capped = (count: number, cap: number): number[] =>
    wanted.slice(0, count).map((each, at) => (whole.includes(at) ? each : Math.min(each, cap)));
  const fits = (widths: number[]): boolean => widths.reduce((sum, each) => sum + each + GAP, -GAP) <= room;
  let count = Math.min(wanted.length, room);
  while (count > 1 && !fits(capped(count, narrowest))) count--;
  let cap = Math.max(room, narrowest);
  while (cap > narrowest && !fits(capped(count, cap))) cap--;
  return capped(count, cap);
}

/** Rows as aligned lines. Every cell is made harmless. */
export function gridLines(rows: readonly (readonly Cell[])[], options: GridOptions = {}): string[] {
  const { header, alignRight = [], indent = 0, width = process.stdout.columns } = options;
  const titles = header ? [header.map((text): Cell => ({ text, style: "dim" }))] : [];
  const cells = [...titles, ...rows].map((row) =>
    row.map((cell) => {
      const { text, style } = typeof cell === "object" && cell ? cell : { text: cell, style: undefined };
      return { text: oneLine(text ?? ""), style };
    }),
  );
  const wanted = (cells[0] ?? []).map((_, at) =>
    cells.reduce((most, row) => Math.max(most, stringWidth(row[at].text)), 0),
  );
  const widths = width ? fitWidths(wanted, width - indent, options) : wanted.map((each) => Math.min(each, WIDEST));

  const lines = cells.map((row) => {
    const padded = widths.map((room, at) => {
      const text = width ? cut(row[at].text, room) : row[at].text;
      const padding = " ".repeat(Math.max(0, room - stringWidth(text)));
      const { style } = row[at];
      const painted = style && text ? paintData(style, text) : text;
      return alignRight.includes(at) ? padding + painted : painted + padding;
    });
    return (" ".repeat(indent) + padded.join(" ".repeat(GAP))).trimEnd();
  });
  const hidden = header?.slice(widths.length) ?? [];
  if (hidden.length === 0) return lines;
  const note = `Not shown, for lack of room: ${oneLine(listed(hidden))}. --json has them.`;
  return [...lines, " ".repeat(indent) + paintData("dim", note)];
}
