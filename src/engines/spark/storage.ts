import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { OnefoldError } from "../../core/errors.js";
import type { Column } from "../../core/table.js";
import type { FileScan, Scanned, SharedStorage } from "../engine.js";
import { backquoted, schemaOf } from "./column-types.js";
import type { SparkEngine } from "./engine.js";
import { readUrl } from "./staging.js";

/** The part of a file that one task read. Its rows have consecutive ids from `first`. */
interface Split {
  readonly file: number;
  readonly first: bigint;
  /** The rows before it in its file, and in all the files. */
  readonly inFile: number;
  readonly inAll: number;
}

const LINE: Column[] = [{ name: "value", type: "text" }];

/** SQL for a value of the split that a row is in, as a binary search. `splits` rise by id. */
function bySplit(splits: readonly Split[], value: (split: Split) => string): string {
  if (new Set(splits.map(value)).size === 1) return value(splits[0]);
  const [before, after] = [splits.slice(0, splits.length >> 1), splits.slice(splits.length >> 1)];
  return `CASE WHEN __id < ${after[0].first} THEN ${bySplit(before, value)} ELSE ${bySplit(after, value)} END`;
}

async function scan(engine: SparkEngine, { paths, columns, select }: FileScan): Promise<Scanned | undefined> {
  const read = columns ?? LINE;
  const files = { format: columns ? "parquet" : "text", schema: schemaOf(read), paths: paths.map(readUrl) };
  const view = await engine.view({ read: { files } }, [
    ...read.map(({ name }, at) => `${backquoted(name)} AS c${at}`),
    ...["path", "size", "block_start"].map((fact) => `_metadata.file_${fact} AS __${fact}`),
    "monotonically_increasing_id() AS __id",
  ]);
  const { relation } = await engine.store(
    `SELECT ${select.list}, __path, __size, __block_start, __id FROM ${select.from(view)}`,
  );
  const found = await engine.query<Record<"path" | "size" | "first" | "count", string>>(
    `SELECT __path AS path, max(__size) AS size, min(__id) AS first, count(*) AS count FROM ${relation}
     GROUP BY __path, __block_start ORDER BY __block_start`,
  );
  const byPath = new Map(paths.map((path) => [path, [] as typeof found]));
  for (const split of found) byPath.get(fileURLToPath(split.path))?.push(split);

  const splits: Split[] = [];
  const rows: number[] = [];
  let inAll = 0;
  for (const [path, own] of byPath) {
    // Spark passes over files whose names start with `_`, and its machines may have another file at this path.
    if (Number(own[0]?.size) !== statSync(path).size) return undefined;
    let inFile = 0;
    for (const { first, count } of own) {
      splits.push({ file: rows.length, first: BigInt(first), inFile, inAll: inAll + inFile });
      inFile += Number(count);
    }
    rows.push(inFile);
    inAll += inFile;
  }
  splits.sort((a, b) => Number(a.first - b.first));
  const counting = (before: (split: Split) => number): string =>
    `__id - ${bySplit(splits, (split) => `(${split.first - BigInt(before(split))})`)}`;
  return {
    rows,
    relation: `(SELECT *, ${bySplit(splits, ({ file }) => `${file}`)} AS __file, ${counting(({ inFile }) => inFile)} AS __in_file,
      ${counting((split) => split.inAll)} AS __in_all FROM ${relation})`,
  };
}

/** The file system that holds the staging folder is one that the cluster has too. */
export function sharedStorage(engine: SparkEngine): SharedStorage {
  return {
    holds: (path) => statSync(path).dev === statSync(engine.staging.folder).dev,
    scan: (files) =>
      scan(engine, files).catch((error) => {
        if (error instanceof OnefoldError && error.code !== "cancelled") return undefined;
        throw error;
      }),
  };
}
