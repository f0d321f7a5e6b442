// Times every kind of source and every output format on the same transactions, and JSON Lines at ten times the size.
import { once } from "node:events";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { packageFile } from "../src/core/package-file.js";
import { formatCount } from "../src/core/words.js";
import type { Pipeline } from "../src/index.js";
import { freshFolder } from "./support/folders.js";
import { type Contender, type Measured, onefold, race } from "./support/measure.js";
import { ordersWorkload } from "./support/orders.js";
import { sizesOr } from "./support/peers.js";
import { figuresOf, printTable } from "./support/report.js";

const FILES = ["t.csv", "t.csv.gz", "t.tsv", "t.json", "t.jsonl", "t.jsonl.gz", "t.parquet", "t.xlsx"];
const COLUMNS = { order_id: "integer", customer_id: "integer", amount: "decimal", order_date: "date" } as const;
const PAGE_ROWS = 1000;
const ITEMS_PER_PARENT = 4;

type Source = Pipeline["sources"][string];

/** The paged API, in a thread of its own because timing a process blocks the main one. */
async function serve(lines: readonly string[]): Promise<void> {
  const server = createServer((request, response) => {
    const offset = Number(request.url?.split("=")[1]);
    response.end(`{"total":${lines.length},"items":[${lines.slice(offset, offset + PAGE_ROWS).join()}]}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  parentPort?.postMessage((server.address() as AddressInfo).port);
}

function linesOf(path: string): string[] {
  return readFileSync(path, "utf8").trimEnd().split("\n");
}

function running(name: string, folder: string, pipeline: Pipeline, ...flags: string[]): Contender {
  const file = join(folder, `${name.replace(/\W+/g, "-")}.yaml`);
  writeFileSync(file, JSON.stringify(pipeline));
  const prepare = (): void => rmSync(join(folder, ".onefold"), { recursive: true, force: true });
  return { name, command: onefold("run", file, "--json", ...flags), prepare };
}

function reading(name: string, folder: string, source: Source, ...flags: string[]): Contender {
  return running(name, folder, { sources: { t: { ...source, columns: COLUMNS } } }, ...flags);
}

function fromLibrary(size: number): Contender {
  const program = `
    import { run } from ${JSON.stringify(pathToFileURL(packageFile("dist/index.js")))};
    function* rows() {
      for (let n = 1; n <= ${size}; n++) {
        yield { order_id: n, customer_id: n % 9973, amount: (n % 90000) / 100, status: "open", order_date: "2025-03-09", region: "Coast" };
      }
    }
    const { summary } = await run({ sources: { t: { rows: rows(), columns: ${JSON.stringify(COLUMNS)} } } });
    console.log(JSON.stringify(summary));`;
  return { name: "rows, from a generator", command: [process.execPath, "--input-type=module", "--eval", program] };
}

function unnesting(folder: string, lines: readonly string[]): Contender {
  const parents = Array.from({ length: Math.ceil(lines.length / ITEMS_PER_PARENT) }, (_, id) => {
    const items = lines.slice(id * ITEMS_PER_PARENT, (id + 1) * ITEMS_PER_PARENT);
    return `{"id":${id},"items":[${items.join()}]}\n`;
  });
  writeFileSync(join(folder, "nested.jsonl"), parents.join(""));
  const steps = { t: { unnest: { from: "parents", column: "items" }, columns: COLUMNS } };
  return running("nested.jsonl, unnested", folder, { sources: { parents: { file: "nested.jsonl" } }, steps });
}

/** The rate is of the rows that each run reports. */
function report(title: string, results: readonly Measured[], more: (name: string) => object = () => ({})): void {
  const lines = results.map((result) => {
    const rate = Math.round(JSON.parse(result.stdout).tables.t.rows / result.seconds);
    return { ...figuresOf(result), "Rows/s": formatCount(rate), ...more(result.name) };
  });
  printTable(title, lines);
}

function writing(file: string, folder: string, size: number): Contender {
  const sources = { t: { file: join(ordersWorkload(size), "transactions.csv"), columns: COLUMNS } };
  return running(file, folder, { sources, outputs: [{ from: "t", file }] });
}

async function timeFormats(size: number): Promise<void> {
  const folder = freshFolder("formats");
  const megabytes = (file: string): object => ({ "File MB": Math.round(statSync(join(folder, file)).size / 2 ** 20) });
  const written = race(FILES.map((file) => writing(file, folder, size)));
  report(`Read ${formatCount(size)} rows of CSV, and write them`, written, megabytes);

  const api = new Worker(new URL(import.meta.url), { workerData: join(folder, "t.jsonl") });
  const [port] = await once(api, "message");
  const paginate = { type: "offset", param: "skip", total: "total" } as const;
  const readers = [
    ...FILES.map((file) => reading(file, folder, { file })),
    unnesting(folder, linesOf(join(folder, "t.jsonl"))),
    reading("REST API, on loopback", folder, { http: { url: `http://127.0.0.1:${port}/`, paginate } }),
    fromLibrary(size),
  ];
  report(`Read ${formatCount(size)} rows`, race(readers));
  await api.terminate();
  rmSync(folder, { recursive: true });
}

function timeLargeJsonLines(size: number): void {
  const folder = freshFolder("formats");
  race([writing("t.jsonl", folder, size)], 1);
  const source = { file: "t.jsonl" };
  const results = race([
    reading("By default", folder, source),
    reading("--memory 1GB", folder, source, "--memory", "1GB"),
  ]);
  report(`Read ${formatCount(size)} rows of JSON Lines`, results);
  rmSync(folder, { recursive: true });
}

if (isMainThread) {
  for (const size of sizesOr(1_000_000)) {
    await timeFormats(size);
    timeLargeJsonLines(10 * size);
  }
} else await serve(linesOf(workerData));
