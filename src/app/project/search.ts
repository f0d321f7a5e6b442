import { duckdbDialect } from "../../engines/duckdb/dialect.js";
import { followId } from "./entities.js";
import { type EntitySize, sizesWhere, summariesOf } from "./golden-values.js";
import { isAmong } from "./members.js";
import { pageOf } from "./paging.js";
import type { Paging } from "./project.js";
import { entityIdIn } from "./references.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { SearchResult } from "./results.js";
import { foldedText } from "./search-text.js";

const MOST_WORDS = 16;
/** How many more records than entities to ask for, since several may belong to one. */
const OVERFETCH = 4;

const holds = (text: string): string => `contains(text, ${foldedText(duckdbDialect.literal(text))})`;

/** SQL that is true of a record that the text finds, and SQL that is true of those to list first. */
function searchTests(text: string): { found: string; preferred: string } {
  if (/^e_[0-9a-f]+$/i.test(text)) {
    return {
      found: `starts_with(entity_id, ${duckdbDialect.literal(text.toLowerCase())}) OR ${holds(text)}`,
      preferred: "true",
    };
  }
  const words = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .slice(0, MOST_WORDS);
  const each = (test: (word: string) => string): string => ["true", ...words.map(test)].join(" AND ");
  const digits = /^[\d\s()+./-]+$/.test(text) ? text.replace(/\D/g, "") : "";
  const asPhone = digits.length >= 7 ? ` OR ${holds(digits)}` : "";
  return { found: `(${each(holds)})${asPhone}`, preferred: each((word) => holds(` ${word} `)) };
}

/** The first `count` entities that the text finds. Whole words come before parts of words. */
async function findEntities(run: ResolvedRun, text: string, count: number): Promise<string[]> {
  const id = entityIdIn(text);
  const entity = id === undefined ? undefined : await followId(run, id);
  if (entity) return entity.members.length > 0 ? [entity.entityId] : [];
  const { found, preferred } = searchTests(text);
  for (let most = count * OVERFETCH; ; most *= OVERFETCH) {
    const rows = await run.query<{ entity_id: string }>(
      `SELECT entity_id FROM ${run.relation("searchable")} WHERE ${found} ORDER BY (${preferred}) IS TRUE DESC, position LIMIT ${Math.min(most, run.records)}`,
    );
    const ids = [...new Set(rows.map(({ entity_id }) => entity_id))];
    if (ids.length >= count || rows.length < most) return ids.slice(0, count);
  }
}

export async function search(run: ResolvedRun, text: string, paging: Paging): Promise<SearchResult> {
  const { offset, limit } = pageOf(paging);
  const found = await findEntities(run, text.trim(), offset + limit + 1);
  const ids = found.slice(offset, offset + limit);
  const sizes = new Map(
    (await sizesWhere(run, isAmong("entity_id", ids), ids.length)).map((size) => [size.entityId, size]),
  );
  const entities = await summariesOf(
    run,
    ids.map((id) => sizes.get(id) as EntitySize),
  );
  return { step: run.step, run: run.run, entities, more: found.length > offset + limit };
}
