import { nameList } from "../../core/sql.js";
import { type Column, ORDER } from "../../core/table.js";
import { QUICK_PARQUET, writeParquet } from "../../engines/duckdb/parquet.js";
import { VERDICT } from "../../engines/matcher.js";
import { idPaths, type KeptIds, writeKeptIds } from "../../store/kept-ids.js";
import {
  type GoldenColumn,
  type KeptResolution,
  linksPath,
  winnerColumn,
  winnersPath,
  writeResolution,
} from "../../store/resolve-files.js";
import type { RunContext } from "../../tables/context.js";
import { scoreValue } from "../records/settings.js";
import { ENTITY_COLUMNS, integers, SCORE, texts } from "./columns.js";
import type { Pin } from "./decided.js";
import { type Entities, matchedByName } from "./entities.js";
import type { Survivor } from "./golden/plan-golden.js";

const { cluster, position } = VERDICT;

interface Keeping {
  readonly folder: string;
  readonly step: string;
  readonly revision: number;
  readonly pins: readonly Pin[];
  /** A relation of `ENTITY_COLUMNS`. */
  readonly facts: string;
  readonly ids: KeptIds;
}

function described({ column, choice: { rule, by }, together }: Survivor): GoldenColumn {
  return {
    ...column,
    rule,
    by,
    together: together.length > 1 ? together.map((voter) => voter.column.name) : undefined,
  };
}

async function pinsByPosition({ engine, resolved }: Entities, pins: readonly Pin[]): Promise<KeptResolution["pins"]> {
  if (pins.length === 0) return [];
  const orders = pins.map(({ order }) => order).join(", ");
  const rows = await engine.query(
    `SELECT ${ORDER}, ${position} FROM ${resolved.verdicts} WHERE ${ORDER} IN (${orders})`,
  );
  const positions = new Map(rows.map((row) => [Number(row[ORDER]), Number(row[position])]));
  return pins.map(({ number, column, order }) => ({ number, column, record: positions.get(order) as number }));
}

/** Writes the files of the run's folder that are not public tables. */
export async function keepResolution(entities: Entities, keeping: Keeping, context: RunContext): Promise<void> {
  const { engine, inputs, resolved, survivors, survived, ids } = entities;
  const { folder, step, revision, facts } = keeping;
  const write = async (path: string, columns: readonly Column[], query: string, order: string = ""): Promise<void> => {
    const relation = `(SELECT *, CAST(0 AS BIGINT) AS ${ORDER} FROM (${query}))`;
    const table = await engine.toLocal({ relation, rows: inputs.table.rows, columns, lineage: [], sorted: false });
    await writeParquet(
      context.local,
      `SELECT ${nameList(columns)} FROM ${table.relation} ${order}`,
      path,
      QUICK_PARQUET,
    );
  };
  const winners = survivors.map(
    ({ choice }, at): Column => ({ name: winnerColumn(at), type: choice.keepsAll ? "json" : "integer" }),
  );
  const { model, index, placeholders, histogram, comparedPairs } = resolved;
  const { sources, fields, aliases } = inputs;
  const pins = await pinsByPosition(entities, keeping.pins);
  const columns = survivors.map(described);
  const thresholds = { mergeAt: model.settings.mergeAt, reviewAt: model.settings.reviewAt };
  const scores = { placeholders, histogram, comparedPairs, thresholds };
  const resolution = { sources, fields, columns, aliases, revision, pins, ...scores };
  writeKeptIds(folder, step, keeping.ids);
  await Promise.all([
    writeResolution(folder, step, { resolution, model, index }),
    write(idPaths(folder, step).entities, ENTITY_COLUMNS, `SELECT ${nameList(ENTITY_COLUMNS)} FROM ${facts}`),
    write(
      winnersPath(folder, step),
      [...texts("entity_id"), ...winners],
      `SELECT entity_id, ${nameList(winners)} FROM ${survived.voted} AS w JOIN ${ids.relation} AS i USING (${cluster})`,
    ),
    write(
      linksPath(folder, step),
      [...integers("left", "right"), ...texts("matched_by"), SCORE],
      `SELECT __left AS "left", __right AS "right", ${matchedByName("__matched_by")} AS matched_by, ${scoreValue("__score")} AS score FROM ${resolved.links}`,
      'ORDER BY "left"',
    ),
  ]);
}
