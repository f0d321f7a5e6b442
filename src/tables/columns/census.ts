import type { Dialect, Engine } from "../../engines/engine.js";

/** What a column holds of one spelling. */
export interface Seen {
  readonly count: number;
  readonly example: string;
  /** The greatest value of each of the question's measures. */
  readonly most: readonly number[];
}

/** By the spelling's name. Values that have none of the spellings are left out. */
export type Census = Partial<Record<string, Seen>>;

/** What must be known of a whole column before any of its values can be read. */
export interface Question {
  /** The form of a text that the patterns are tried on. */
  readonly prepare?: (text: string) => string;
  /** Regular expressions by name. A value counts for the first that it matches. */
  readonly spellings: Readonly<Record<string, string>>;
  /** The values repeat so much that it pays to look at each only once. */
  readonly isRepetitive?: boolean;
  /** At most two whole numbers for each prepared value. */
  readonly measures?: (value: string) => readonly string[];
}

/** A question about one column, whose text this SQL gives. */
type Asked = Question & { readonly text: string };

interface CensusRow {
  readonly batch: number;
  readonly place: string | number;
  readonly spelling: string | null;
  readonly count: string | number;
  readonly example: string;
  readonly first: number | null;
  readonly second: number | null;
}

/** A query that asks the same question of each of these texts. */
function queryOf(question: Question, texts: readonly string[], relation: string, dialect: Dialect): string {
  const { prepare, spellings, measures, isRepetitive } = question;
  const items = `(SELECT ${texts.length === 1 ? `0 AS place, ${texts[0]} AS item` : dialect.eachOf(texts)} FROM ${relation})`;
  const counted = `SELECT place, item, ${isRepetitive ? `count(*) AS n FROM ${items} GROUP BY 1, 2` : `1 AS n FROM ${items}`}`;
  const cases = Object.entries(spellings).map(
    ([name, pattern]) => `WHEN ${dialect.matches("v", pattern)} THEN '${name}'`,
  );
  const [first = "0", second = "0"] = measures?.("v") ?? [];
  return `SELECT place, CASE ${cases.join(" ")} END AS spelling, sum(n) AS "count", min(item) AS example,
      CAST(max(${first}) AS INT) AS "first", CAST(max(${second}) AS INT) AS "second"
    FROM (SELECT place, item, n, ${prepare?.("item") ?? "item"} AS v FROM (${counted})) GROUP BY 1, 2`;
}

/** Answers every question in one query. */
export async function takeCensus(engine: Engine, relation: string, questions: readonly Asked[]): Promise<Census[]> {
  if (questions.length === 0) return [];
  // Columns that are asked the same share one copy of the regular expressions, which are slow to compile.
  const alike = new Map<string, number[]>();
  for (const [position, question] of questions.entries()) {
    const key = queryOf(question, [], "", engine.dialect);
    alike.set(key, [...(alike.get(key) ?? []), position]);
  }
  const batches = [...alike.values()];
  const queries = batches.map((positions, batch) => {
    const texts = positions.map((position) => questions[position].text);
    return `SELECT ${batch} AS batch, * FROM (${queryOf(questions[positions[0]], texts, relation, engine.dialect)})`;
  });
  const answers = questions.map((): Census => ({}));
  for (const row of await engine.query<CensusRow>(queries.join(" UNION ALL "))) {
    const seen = { count: Number(row.count), example: row.example, most: [Number(row.first), Number(row.second)] };
    if (row.spelling) answers[batches[row.batch][Number(row.place)]][row.spelling] = seen;
  }
  return answers;
}

export function countOf(census: Census, ...spellings: readonly string[]): number {
  return spellings.reduce((sum, name) => sum + (census[name]?.count ?? 0), 0);
}
