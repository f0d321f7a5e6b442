// How well ids hold when records change, and what a match costs beside a dedupe. Sizes: the first, then the second.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { formatCount } from "../src/core/words.js";
import { LocalEngine } from "../src/engines/duckdb/engine.js";
import { pathLiteral } from "../src/engines/duckdb/parquet.js";
import { countAll } from "../src/engines/engine.js";
import { type Pipeline, run } from "../src/index.js";
import { freshFolder } from "./support/folders.js";
import { onefold, race } from "./support/measure.js";
import { sizesOr } from "./support/peers.js";
import { PEOPLE_FIELDS, peopleWorkload } from "./support/people.js";
import { figuresOf, printTable } from "./support/report.js";

/** Of each 300 records one is new, one is deleted and one is edited. */
const [NEW, DELETED, EDITED] = [0, 1, 2].map((remainder) => `CAST(id AS INTEGER) % 300 = ${remainder}`);
const REFERENCE_PER_ROW = 125;

const csv = (path: string): string => `read_csv(${pathLiteral(path)}, all_varchar = true)`;

async function withLocal<Result>(work: (local: LocalEngine) => Promise<Result>): Promise<Result> {
  const local = await LocalEngine.open();
  return work(local).finally(() => local.close());
}

const writeCsv = (query: string, path: string): Promise<number> =>
  withLocal((local) => local.execute(`COPY (${query}) TO ${local.dialect.literal(path)}`));

async function idStability(size: number): Promise<void> {
  const records = csv(join(peopleWorkload(size), "records.csv"));
  const folder = freshFolder("identity");
  const days = [
    `SELECT * FROM ${records} WHERE NOT ${NEW}`,
    `SELECT * REPLACE (CASE WHEN ${EDITED} THEN last_name || 'e' ELSE last_name END AS last_name,
       CASE WHEN ${EDITED} THEN reverse(phone) ELSE phone END AS phone) FROM ${records} WHERE NOT ${DELETED}`,
  ];
  for (const [day, query] of days.entries()) {
    await writeCsv(query, join(folder, "records.csv"));
    const pipeline: Pipeline = {
      folder,
      state: "state",
      sources: { records: { file: "records.csv", key: "id" } },
      steps: { people: { resolve: { from: "records", fields: PEOPLE_FIELDS } } },
      outputs: [{ from: "people.members", file: `members-${day}.csv` }],
    };
    await run(pipeline);
  }

  // An entity is untouched if none of its records changed. It keeps its id if every one of them still has it.
  const [before, after] = days.map(
    (_, day) => `(SELECT key AS id, entity_id FROM ${csv(join(folder, `members-${day}.csv`))})`,
  );
  const entities = `(SELECT bool_and(b.entity_id = a.entity_id) AS whole, bool_or(b.entity_id = a.entity_id) AS alive
    FROM ${before} AS b LEFT JOIN ${after} AS a USING (id) GROUP BY b.entity_id HAVING NOT bool_or(${DELETED} OR ${EDITED}))`;
  const { untouched, whole, alive } = await withLocal((local) =>
    countAll(local, entities, { untouched: "count(*)", whole: "count_if(whole)", alive: "count_if(alive)" }),
  );
  const share = (count: number): string => `${((100 * count) / untouched).toFixed(3)}%`;
  printTable(`Ids of ${formatCount(size)} people after 1% change`, [
    { "Untouched entities": formatCount(untouched), "Keep their id": share(alive), "On every record": share(whole) },
  ]);
  rmSync(folder, { recursive: true });
}

async function matchBesideDedupe(size: number): Promise<void> {
  const rows = Math.round(size / REFERENCE_PER_ROW);
  const records = csv(join(peopleWorkload(size + rows), "records.csv"));
  const folder = freshFolder("identity");
  await writeCsv(`SELECT * FROM ${records} WHERE CAST(id AS INTEGER) <= ${rows}`, join(folder, "mine.csv"));
  await writeCsv(`SELECT * FROM ${records} WHERE CAST(id AS INTEGER) > ${rows}`, join(folder, "reference.csv"));
  const fields = Object.entries(PEOPLE_FIELDS).flatMap(([column, kind]) => ["--field", `${column}=${kind}`]);
  const results = race(
    ["dedupe", "match"].map((command) => ({
      name: `onefold ${command}`,
      command: onefold(command, "mine.csv", "reference.csv", "--key", "id", ...fields, "-o", "out.csv"),
      cwd: folder,
    })),
  );
  printTable(
    `${formatCount(rows)} people against ${formatCount(size)}`,
    results.map((result) => ({
      ...figuresOf(result),
      "Time over dedupe's": (result.seconds / results[0].seconds).toFixed(2),
    })),
  );
  rmSync(folder, { recursive: true });
}

const [resolved, reference = resolved] = sizesOr(1_000_000, 5_000_000);
await idStability(resolved);
await matchBesideDedupe(reference);
