import type { Engine } from "../../engines/engine.js";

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

interface CensusRow {
  readonly question: number;
  readonly spelling: string | null;
  readonly count: string | number;
  readonly example: string;
  readonly first: number | null;
  readonly second: number | null;
}

/** Answers every question in one query. Each comes with the SQL for its column's text. */
export async function takeCensus(
  engine: Engine,
  relation: string,
  questions: readonly (Question & { readonly text: string })[],
): Promise<Census[]> {
  if (questions.length === 0) return [];
  const { matches } = engine.dialect;
  const queries = questions.map(({ text, prepare, spellings, measures, isRepetitive }, position) => {
    const cases = Object.entries(spellings).map(([name, pattern]) => `WHEN ${matches("v", pattern)} THEN '${name}'`);
    const [first = "0", second = "0"] = measures?.("v") ?? [];
    const texts = isRepetitive
      ? `SELECT ${text} AS t, count(*) AS n FROM ${relation} GROUP BY 1`
      : `SELECT ${text} AS t, 1 AS n FROM ${relation}`;
    return `SELECT ${position} AS question, CASE ${cases.join(" ")} END AS spelling, sum(n) AS "count", min(t) AS example,
        CAST(max(${first}) AS INT) AS "first", CAST(max(${second}) AS INT) AS "second"
      FROM (SELECT t, n, ${prepare?.("t") ?? "t"} AS v FROM (${texts})) GROUP BY 2`;
  });
  const answers = questions.map((): Census => ({}));
  for (const row of await engine.query<CensusRow>(queries.join(" UNION ALL "))) {
    const seen = { count: Number(row.count), example: row.example, most: [Number(row.first), Number(row.second)] };
    if (row.spelling) answers[row.question][row.spelling] = seen;
  }
  return answers;
}

export function countOf(census: Census, ...spellings: readonly string[]): number {
  return spellings.reduce((sum, name) => sum + (census[name]?.count ?? 0), 0);
}
