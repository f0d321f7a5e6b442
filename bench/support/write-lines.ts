import { appendFileSync, writeFileSync } from "node:fs";

const BATCH = 20_000;

/** Writes a header, if there is one, and `count` lines, a batch at a time. */
export function writeLines(
  path: string,
  header: string | undefined,
  count: number,
  lineAt: (index: number) => string,
): void {
  writeFileSync(path, header === undefined ? "" : `${header}\n`);
  for (let done = 0; done < count; ) {
    let batch = "";
    for (const end = Math.min(count, done + BATCH); done < end; done++) batch += `${lineAt(done)}\n`;
    appendFileSync(path, batch);
  }
}
