// Enriches transactions from an employee directory, with a contract, beside pandas, Polars and DuckDB.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatCount } from "../src/core/words.js";
import { freshFolder } from "./support/folders.js";
import { type Contender, onefold, race } from "./support/measure.js";
import { enrichPipeline, ordersWorkload } from "./support/orders.js";
import { peer, sizesOr } from "./support/peers.js";
import { figuresOf, printTable } from "./support/report.js";

/** Above this the peers need more memory than most machines have, and Onefold is held to 4 GB. */
const IN_MEMORY = 20_000_000;

for (const size of sizesOr(1000, 10_000_000)) {
  const data = ordersWorkload(size);
  const folder = freshFolder("enrich");
  const out = join(folder, "out.csv");
  writeFileSync(join(folder, "onefold.yaml"), JSON.stringify(enrichPipeline(data)));
  const fits = size <= IN_MEMORY;
  const contenders: Contender[] = [
    {
      name: "onefold run",
      command: onefold("run", "--json", "--full-refresh", ...(fits ? [] : ["--memory", "4GB"])),
      cwd: folder,
    },
    ...(fits ? ["pandas", "duckdb", "polars"].flatMap((name) => peer(name, "enrich.py", name, data, out)) : []),
  ];
  const prepare = (): void => rmSync(out, { force: true });
  const results = race(
    contenders.map((contender) => ({ ...contender, prepare })),
    size < 100_000 ? 15 : undefined,
  );
  const lines = results.map((result) => {
    const printed = JSON.parse(result.stdout);
    const matched = formatCount(printed.tables?.enriched.matched ?? printed);
    return {
      ...figuresOf(result),
      Matched: matched,
      "Time over ours": (result.seconds / results[0].seconds).toFixed(2),
    };
  });
  printTable(`Enrich ${formatCount(size)} transactions`, lines);
  rmSync(folder, { recursive: true });
}

const startUp = race(
  [
    { name: "onefold --help", command: onefold("--help") },
    { name: "bare Node", command: [process.execPath, "--eval", ""] },
  ],
  21,
);
printTable("Start-up", startUp.map(figuresOf));
