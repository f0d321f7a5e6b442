// Resolves generated people, beside Splink.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatCount } from "../src/core/words.js";
import type { Pipeline } from "../src/index.js";
import { freshFolder } from "./support/folders.js";
import { type Contender, onefold, race } from "./support/measure.js";
import { pairwiseScores } from "./support/pairwise.js";
import { peer, sizesOr } from "./support/peers.js";
import { PEOPLE_FIELDS, peopleWorkload } from "./support/people.js";
import { figuresOf, printTable } from "./support/report.js";

/** Splink's work grows with the square of the records, and beyond this takes too long to wait for. */
const SPLINK_LIMIT = 2_000_000;

for (const size of sizesOr(100_000, 1_000_000)) {
  const data = peopleWorkload(size);
  const records = join(data, "records.csv");
  const folder = freshFolder("dedupe");
  const clusters = ["dedupe.csv", "run.csv", "splink.csv"].map((name) => join(folder, name));
  const pipeline: Pipeline = {
    state: "state",
    sources: { records: { file: records, key: "id" } },
    steps: { people: { resolve: { from: "records", fields: PEOPLE_FIELDS } } },
    outputs: [
      { from: "people", file: "golden.csv" },
      { from: "people.members", file: clusters[1] },
    ],
  };
  writeFileSync(join(folder, "onefold.yaml"), JSON.stringify(pipeline));
  const fields = Object.entries(PEOPLE_FIELDS).flatMap(([column, kind]) => ["--field", `${column}=${kind}`]);
  const contenders: Contender[] = [
    {
      name: "onefold dedupe",
      command: onefold("dedupe", records, "--key", "id", ...fields, "--members", clusters[0], "-o", "golden.csv"),
      cwd: folder,
    },
    {
      name: "onefold run, with state",
      command: onefold("run"),
      cwd: folder,
      prepare: () => rmSync(join(folder, "state"), { recursive: true, force: true }),
    },
    ...(size <= SPLINK_LIMIT ? peer("Splink", "dedupe.py", records, clusters[2]) : []),
  ];
  const results = race(contenders);
  const lines = [];
  for (const [at, result] of results.entries()) {
    const scores = await pairwiseScores(clusters[at], join(data, "truth.csv"));
    lines.push({
      ...figuresOf(result),
      ...scores,
      "Time over dedupe's": (result.seconds / results[0].seconds).toFixed(2),
    });
  }
  printTable(`Resolve ${formatCount(size)} people`, lines);
  rmSync(folder, { recursive: true });
}
