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
  /** A column is cut no narrower than this. The columns that then do not fit go on in a block below. */
  readonly narrowest?: number;
  /** The position of the column that tells the rows apart, which each further block repeats. The first by default. */
  readonly label?: number;
  readonly indent?: number;
  /** The terminal's width by default. Where stdout is no terminal, nothing is cut. */
  readonly width?: number;
}

const GAP = 2;
const MOST_BLOCKS = 6;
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

/** The columns that are printed side by side, each with its position and width. */
type Block = { readonly at: number; readonly width: number }[];

/** Deals the columns into blocks that fit the room. Within a block, the widest columns give way first. */
function fitBlocks(wanted: readonly number[], room: number, options: GridOptions): Block[] {
  const { whole = [], label = 0, narrowest = 12 } = options;
  const capped = (columns: number[], cap: number): Block =>
    columns.map((at) => ({ at, width: whole.includes(at) ? wanted[at] : Math.min(wanted[at], cap) }));
  const fits = (block: Block): boolean => block.reduce((sum, { width }) => sum + width + GAP, -GAP) <= room;
  const groups = [[0]];
  for (let at = 1; at < wanted.length; at++) {
    const last = groups[groups.length - 1];
    if (fits(capped([...last, at], narrowest))) last.push(at);
    else groups.push(at > label && fits(capped([label, at], narrowest)) ? [label, at] : [at]);
  }
  return groups.slice(0, wanted.length).map((columns) => {
    let cap = Math.max(room, narrowest);
    while (cap > narrowest && !fits(capped(columns, cap))) cap--;
    return capped(columns, cap);
  });
}

/** Rows as aligned lines. Every cell is made harmless. */
export function gridLines(rows: readonly (readonly Cell[])[], options: GridOptions = {}): string[] {
  const { header, alignRight = [], indent = 0, width: room = process.stdout.columns } = options;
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
  const blocks = room
    ? fitBlocks(wanted, room - indent, options)
    : [wanted.map((each, at) => ({ at, width: Math.min(each, WIDEST) }))];

  const linesOf = (block: Block): string[] =>
    cells.map((row) => {
      const padded = block.map(({ at, width }) => {
        const text = room ? cut(row[at].text, width) : row[at].text;
        const padding = " ".repeat(Math.max(0, width - stringWidth(text)));
        const { style } = row[at];
        const painted = style && text ? paintData(style, text) : text;
        return alignRight.includes(at) ? padding + painted : painted + padding;
      });
      return (" ".repeat(indent) + padded.join(" ".repeat(GAP))).trimEnd();
    });
  const shown = blocks.slice(0, MOST_BLOCKS);
  const lines = shown.flatMap((block) => ["", ...linesOf(block)]).slice(1);
  const hidden = header?.slice(Math.max(...shown.flat().map(({ at }) => at)) + 1) ?? [];
  if (hidden.length === 0) return lines;
  const note = `Not shown, for lack of room: ${oneLine(listed(hidden))}. --json has them.`;
  return [...lines, " ".repeat(indent) + paintData("dim", note)];
}
