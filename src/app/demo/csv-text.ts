type Cell = string | number;

/** The demo's rows as delimited text, with the first row's keys as the header. */
export function csvText(rows: readonly Record<string, Cell>[], delimiter: string = ","): string {
  const cell = (value: Cell): string => (String(value).includes(delimiter) ? `"${value}"` : String(value));
  return [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map((cells) => `${cells.map(cell).join(delimiter)}\n`)
    .join("");
}
