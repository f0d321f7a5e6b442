type Cells = readonly string[];

/** Titles and notes are looked for in this many rows that hold anything. */
const MOST_TITLE_ROWS = 30;

const VALUE_KINDS: readonly RegExp[] = [
  /^\d{1,4}([-/.])\d{1,2}\1\d{1,4}([T ].*)?$/,
  /^[^\s@]+@[^\s@]+\.\w+$/,
  /^[-+(]?\p{Sc}?\d[\d., ]*[\p{Sc}%)]?$/u,
];
const [DATE, , NUMBER] = VALUE_KINDS;

const kindOf = (cell: string = ""): RegExp | undefined => VALUE_KINDS.find((kind) => kind.test(cell));
const filled = (cells: Cells): number => cells.filter(Boolean).length;

/** The number of cells up to the last one that holds anything. */
export function extent(cells: Cells): number {
  return cells.findLastIndex(Boolean) + 1;
}

/** Names, though after the first some may be years or dates. */
function couldBeHeader(cells: Cells): boolean {
  const [first, ...others] = cells.filter(Boolean);
  const isName = (cell: string): boolean => !kindOf(cell) || DATE.test(cell) || /^(19|20)\d\d$/.test(cell);
  return !kindOf(first) && others.every(isName);
}

function usualExtent(rows: readonly Cells[]): number {
  const counts = new Map<number, number>();
  for (const width of rows.map(extent)) if (width > 1) counts.set(width, (counts.get(width) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 1;
}

/** Whether the rows above `at` read as titles and notes on a table whose header is at `at`. */
function hasOnlyTitlesAbove(rows: readonly Cells[], at: number): boolean {
  const header = rows[at];
  const above = rows.slice(0, at).filter(filled);
  const below = rows.slice(at + 1, at + 6);
  const isSetApart = !filled(rows[at - 1]) && (below.length === 0 || filled(below[0]) > 0);
  const namesValues = header.some((name, column) => {
    const values = below.map((cells) => cells[column]).filter(Boolean);
    return name && !kindOf(name) && values.length > 0 && values.every(kindOf);
  });
  const isNarrow = (cells: Cells): boolean => extent(cells) < extent(header) || filled(cells) <= filled(header) / 2;
  if (!above.every(isNarrow)) return isSetApart && namesValues;
  const isLone = (cells: Cells): boolean => extent(cells) === 1 && (filled(header) > 2 || /\s|^#/.test(cells[0]));
  return isSetApart || namesValues || above.every(isLone);
}

/**
 * The position of the row that names the columns, or -1 if no row holds anything. That is the first row, unless it
 * reads as a title. `declared` tells whether a row has the names that the pipeline expects.
 */
export function findHeader(rows: readonly Cells[], declared: (cells: Cells) => boolean): number {
  const candidates = rows.flatMap((cells, at) => (filled(cells) ? [at] : [])).slice(0, MOST_TITLE_ROWS);
  const [first = -1] = candidates;
  const width = usualExtent(rows);
  const isWide = (at: number): boolean => extent(rows[at]) >= width;
  const named = candidates.find((at) => declared(rows[at]) && (at === first || isWide(at)));
  if (named !== undefined) return named;
  const isHeader = (at: number): boolean =>
    filled(rows[at]) > 1 && isWide(at) && couldBeHeader(rows[at]) && hasOnlyTitlesAbove(rows, at);
  const later = candidates.slice(1).find(isHeader);
  if (later === undefined) return first;
  // Wide rows above a later header are a table of their own once there are more than a few.
  const wideAbove = candidates.filter((at) => at < later && filled(rows[at]) >= filled(rows[later]));
  return wideAbove.length > 1 ? first : later;
}

/** Whether a supposed header has the same kinds of values as the row below it, and so is a row of data. */
export function looksLikeData(header: Cells, below: Cells | undefined): boolean {
  const numbers = header.filter((cell) => NUMBER.test(cell)).map(Number);
  // Columns may be numbered, or be named after years.
  if (!below || (numbers.length > 1 && numbers.every((number, at) => number === numbers[0] + at))) return false;
  const isTelling = (cell: string, column: number): boolean =>
    kindOf(cell) !== undefined && (column === 0 || !/^\d+$/.test(cell));
  return (
    header.some(isTelling) && header.every((cell, column) => !below[column] || kindOf(cell) === kindOf(below[column]))
  );
}
