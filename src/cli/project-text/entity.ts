import type { Change, EntityExplanation, GoldenValue, RetiredEntity } from "../../app/project/results.js";
import { listed, plural } from "../../core/words.js";
import type { Cell } from "../grid.js";
import { paintData } from "../terminal.js";
import { decisionSection } from "./decisions.js";
import { linkSection, placeOf, section, valuesLine } from "./layout.js";

const MOST_LOSERS = 3;

/** A golden value, and under it a line for each value that lost to it. */
function valueRows({ column, value, rule, winner, agreeing, losers }: GoldenValue): Cell[][] {
  const holders = listed([...(winner ? [winner] : []), ...agreeing], 3);
  const lost = (text: string, records: string): Cell[] =>
    ["", text, "lost", records].map((each) => ({ text: each, style: "dim" }));
  const rest = losers.length - MOST_LOSERS;
  return [
    [column, { text: value, style: "green" }, rule, holders],
    ...losers.slice(0, MOST_LOSERS).map((loser) => lost(loser.value, listed(loser.records, 3))),
    ...(rest > 0 ? [lost(plural(rest, "other value"), "")] : []),
  ];
}

function changeText({ change, entityId, previousId }: Change, subject: string): string {
  if (change === "merged") return entityId === subject ? `took in ${previousId}` : `merged into ${entityId}`;
  if (change === "split") return entityId === subject ? `split from ${previousId}` : `lost records to ${entityId}`;
  return change;
}

function historySection({ history, entityId }: EntityExplanation | RetiredEntity): string[] {
  const rows = history.map((change) => [`run ${change.run}`, changeText(change, entityId)]);
  return section("History, newest first", rows.toReversed());
}

function recordSection({ records }: EntityExplanation): string[] {
  const rows = records.map((record) => [record.name, placeOf(record), valuesLine(record.values)]);
  return section("Records", rows, { header: ["record", "read from", "values"], whole: [0, 1] });
}

export function entityLines(entity: EntityExplanation | RetiredEntity): string[] {
  const { entityId, redirectedFrom, step, run } = entity;
  const redirect = redirectedFrom ? [`${redirectedFrom} has been merged into ${entityId}.`, ""] : [];
  const id = paintData("bold", entityId);
  if (entity.kind === "retired") {
    return [
      ...redirect,
      `${id} is retired: none of its records is in ${step} as of run ${run}.`,
      ...historySection(entity),
    ];
  }
  return [
    ...redirect,
    `${id} holds ${plural(entity.records.length, "record")} in ${step}, as of run ${run}.`,
    ...section("Golden values", entity.values.flatMap(valueRows), { header: ["column", "value", "rule", "from"] }),
    ...recordSection(entity),
    ...linkSection("Links", entity.links),
    ...decisionSection(entity.decisions),
    ...historySection(entity),
  ];
}
