import { quoteName } from "../../../core/sql.js";
import type { RecordBatch, Resolution } from "../../../matching/index.js";
import { type Ballot, type ResolveJob, VERDICT } from "../../matcher.js";
import type { Counts, Seating } from "../../records/seating.js";
import { spellingOf, tally, type Votes } from "../../records/tally.js";
import type { LocalEngine } from "../engine.js";
import { numberReader, readColumns } from "./read-columns.js";

/** Bounds the memory that the hashes of a wide table take. */
const COLUMNS_AT_ONCE = 32;

/** The votes on columns that the matcher did not read, which DuckDB hashes so that their text stays where it is. */
async function hashedVotes(local: LocalEngine, { values }: ResolveJob, ballots: readonly Ballot[]): Promise<Votes[]> {
  // Every hash is moved so that a null's comes out as -1.
  const hashed = (sql: string): string => `CAST(xor(hash(${sql}), hash(NULL)) >> 33 AS INTEGER) - 1`;
  const arrays = ballots.map(() => ({ codes: new Int32Array(values.rows), spellings: new Int32Array(values.rows) }));
  const readers = ballots.flatMap(({ column, normalized }, at) => [
    numberReader(hashed(normalized as string), arrays[at].codes),
    numberReader(hashed(quoteName(column.name)), arrays[at].spellings),
  ]);
  await readColumns(local, values, readers);
  return arrays.map(({ codes, spellings }) => ({ codes, spelling: (record) => spellings[record] }));
}

/** The `place` and `rivals` columns of every ballot. */
export async function holdBallots(
  local: LocalEngine,
  job: ResolveJob,
  { batch, codes, seating }: { batch: RecordBatch; codes: Resolution["codes"]; seating: Seating },
): Promise<Record<string, Counts>> {
  const columns: Record<string, Counts> = {};
  const hold = (ballot: Ballot, votes: Votes): void => {
    const { place, rivals } = tally(votes, seating);
    columns[VERDICT.place(job.ballots.indexOf(ballot))] = place;
    columns[VERDICT.rivals(job.ballots.indexOf(ballot))] = rivals;
  };
  for (const ballot of job.ballots.filter(({ normalized }) => !normalized)) {
    const { name } = ballot.column;
    hold(ballot, { codes: codes[name], spelling: spellingOf(batch.columns[name]) });
  }
  const unread = job.ballots.filter(({ normalized }) => normalized);
  while (unread.length > 0) {
    const some = unread.splice(0, COLUMNS_AT_ONCE);
    for (const [at, votes] of (await hashedVotes(local, job, some)).entries()) hold(some[at], votes);
  }
  return columns;
}
