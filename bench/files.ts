// Times the same transactions saved in the ways that people save them, and `init`. The argument is the number of rows.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { formatCount } from "../src/core/words.js";
import { freshFolder } from "./support/folders.js";
import { type Contender, onefold, race } from "./support/measure.js";
import { ordersWorkload } from "./support/orders.js";
import { sizesOr } from "./support/peers.js";
import { figuresOf, printTable } from "./support/report.js";

const COLUMNS = { order_id: "integer", customer_id: "integer", amount: "decimal", order_date: "date" };
const SMALL_FILES = 2000;

const [size] = sizesOr(1_000_000);
const folder = freshFolder("files");
const plain = readFileSync(join(ordersWorkload(size), "transactions.csv"), "utf8");
const [header, ...lines] = plain.trimEnd().split("\n");

function reading(name: string, file: string, settings: object = {}): Contender {
  const pipeline = `${name.replace(/\W+/g, "-")}.yaml`;
  writeFileSync(join(folder, pipeline), JSON.stringify({ sources: { t: { file, columns: COLUMNS, ...settings } } }));
  const prepare = (): void => rmSync(join(folder, ".onefold"), { recursive: true, force: true });
  return { name, command: onefold("run", pipeline, "--json"), cwd: folder, prepare };
}

function saved(name: string, content: string | Buffer, settings: object = {}): Contender {
  const file = `${name.replace(/\W+/g, "-")}.csv`;
  writeFileSync(join(folder, file), content);
  return reading(name, file, settings);
}

/** A fiftieth of the rows, each with more cells. */
function widened(moreNames: string, moreCells: (row: number) => string): string {
  return [`${header},${moreNames}`, ...lines.slice(0, size / 50).map((line, row) => `${line},${moreCells(row)}`)].join(
    "\n",
  );
}

function smallFiles(): Contender {
  mkdirSync(join(folder, "parts"));
  for (let part = 0; part < SMALL_FILES; part++) {
    writeFileSync(
      join(folder, "parts", `${part}.csv`),
      [header, ...lines.slice(part * 50, part * 50 + 50), ""].join("\n"),
    );
  }
  return reading(`${formatCount(SMALL_FILES)} small files`, "parts/*.csv");
}

const others = Array.from({ length: 300 - header.split(",").length }, (_, at) => at);
const german = plain
  .replaceAll(",", ";")
  .replaceAll(".", ",")
  .replace(/(\d{4})-(\d\d)-(\d\d)/g, "$3.$2.$1");
const results = race([
  saved("plain", plain),
  saved("every cell quoted", plain.replace(/[^,\n]+/g, '"$&"')),
  saved("gzip", gzipSync(plain)),
  saved("Windows-1252", Buffer.from(plain.replaceAll("e", "é").replace(/^.*/, header), "latin1"), {
    encoding: "windows-1252",
  }),
  saved("decimal commas and dotted dates", german),
  saved("a short row at the end", `${plain}1,2\n`),
  saved(
    "300 columns",
    widened(others.map((at) => `extra_${at}`).join(), (row) => others.map((at) => `v${(row * at) % 997}`).join()),
  ),
  saved(
    "5 kB of text a row",
    widened("note", () => `"${'Called back, said ""soon"".\n'.repeat(180)}"`),
  ),
  smallFiles(),
  {
    name: "init",
    command: onefold("init", "plain.csv", "--json"),
    cwd: folder,
    prepare: () => rmSync(join(folder, "onefold.yaml"), { force: true }),
  },
]);
const rowsOf = (stdout: string): number => {
  const { tables, files } = JSON.parse(stdout);
  return (tables?.t ?? files[0]).rows;
};
printTable(
  "Read delimited files",
  results.map((result) => ({ ...figuresOf(result), Rows: formatCount(rowsOf(result.stdout)) })),
);
rmSync(folder, { recursive: true });
