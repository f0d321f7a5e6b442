import { isDatedSource } from "../../core/daily.js";
import type { SourceNode } from "../../core/graph.js";
import { countWhere } from "../../core/sql.js";
import { formatCount, plural } from "../../core/words.js";
import { countAll } from "../../engines/engine.js";
import type { KeptRun, Produced, RunContext } from "../../tables/context.js";
import { onBusinessDay } from "../../tables/filter.js";
import type { Verdict } from "./verdict.js";

/** One day can be far quieter than another, so only a day without any row is suspect. */
async function emptyDay(
  { summary }: KeptRun,
  node: SourceNode,
  { table, figures }: Produced,
  { engine, plan }: RunContext,
): Promise<string | undefined> {
  const date = plan.date as string;
  // An empty day that was accepted once gives the same result when it is run again.
  if (summary.date === date && summary.tables[node.name].rows === 0) return undefined;
  if (figures?.read === 0) return `came back empty for ${date}.`;
  if (!node.spec.day) return undefined;
  const onDay = countWhere(onBusinessDay(table, node.name, node.spec.day, date));
  const { rows } = await countAll(engine, table.relation, { rows: onDay });
  return rows === 0 ? `has ${plural(figures?.read ?? 0, "row")}, but none for ${date}.` : undefined;
}

function lostRows({ summary }: KeptRun, node: SourceNode, { figures }: Produced): string | undefined {
  const [before, now] = [summary.tables[node.name].read ?? 0, figures?.read ?? 0];
  if (now * 2 >= before) return undefined;
  const size = now === 0 ? "came back empty" : `has ${plural(now, "row")}`;
  return `${size}, where run ${summary.run} read ${formatCount(before)}.`;
}

/** A source that is empty, or has under half the rows that it had, is more likely a broken export than the truth. */
export async function shrinkSince(
  earlier: KeptRun,
  node: SourceNode,
  produced: Produced,
  context: RunContext,
): Promise<Verdict[]> {
  if (node.spec.allowShrink) return [];
  const isDaily = node.spec.day !== undefined || isDatedSource(context.plan, node.name);
  const loss = isDaily ? await emptyDay(earlier, node, produced, context) : lostRows(earlier, node, produced);
  if (!loss) return [];
  const finding = { code: "shrink", table: node.name, message: `the source ${loss}`, count: 1, samples: [] };
  const remedy = "If that is right, run once with --allow-shrink, or set allowShrink: true on the source.";
  return [context.flags.allowShrink ? { finding } : { finding, remedy }];
}
