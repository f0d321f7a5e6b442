// The program that Spark starts for each task: `node executor.cjs PHASE BRIEF`.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { parcelOf } from "./parcel.js";
import { PHASES } from "./phases.js";
import type { Brief, PhaseName } from "./protocol.js";

/** A parcel ends with the first group that takes it past this many lines. */
const PARCEL_LINES = 4000;

const groupOf = (line: string): string => line.slice(0, line.indexOf("\t"));

async function* parcelsOfInput(): AsyncGenerator<string[]> {
  let lines: string[] = [];
  let unfinished = "";
  for await (const text of process.stdin.setEncoding("utf8")) {
    const whole = (unfinished + text).split("\n");
    unfinished = whole.pop() as string;
    for (const line of whole) {
      if (lines.length >= PARCEL_LINES && groupOf(line) !== groupOf(lines[lines.length - 1])) {
        yield lines;
        lines = [];
      }
      lines.push(line);
    }
  }
  if (lines.length > 0) yield lines;
}

async function main([phase, briefPath]: string[]): Promise<void> {
  const brief: Brief = JSON.parse(readFileSync(briefPath, "utf8"));
  for await (const lines of parcelsOfInput()) {
    const rows = await PHASES[phase as PhaseName](parcelOf(lines, brief), brief);
    if (!process.stdout.write(rows.map((row) => `${row.join()}\n`).join(""))) await once(process.stdout, "drain");
  }
}

void main(process.argv.slice(2));
