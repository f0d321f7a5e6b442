import { KINDS } from "../kinds.js";
import { cellText, columnOf, shareBatch } from "../records/batch.js";
import type { Layout, Slot } from "../records/layout.js";
import { normalizeTask, planNormalizing } from "../records/normalize-records.js";
import { planLayout } from "../records/plan-layout.js";
import { hashAt, type Records } from "../records/records.js";
import { type Run, splitIntoRanges } from "../task.js";
import type { MatchSettings, Placeholder, RecordBatch } from "../types.js";
import type { Vocabulary } from "./common-values.js";
import { countTask } from "./count-values.js";
import type { BlockingRules, Profile } from "./model.js";

/** Comparisons of pairs are cheap in all up to about this many records, so blocking then looks further. */
const FEW_RECORDS = 20_000;

function blockingRules(layout: Layout, total: number): BlockingRules {
  const reaches = layout.comparisons.map(({ kind }) => KINDS[kind].reach);
  // With an email, phone or id and several other fields, a misspelt record nearly always shares something whole.
  const isRich = reaches.includes("unique") && reaches.filter((reach) => reach !== "broad").length > 3;
  // The work is about `rare` pairs for each record, and falls towards a constant as the records grow.
  const rare = Math.round(5 + 250_000 / (total + 2000));
  return {
    rare,
    jointlyRare: rare / 4,
    fragments: total <= FEW_RECORDS || !isRich,
    maxBlock: 2 * rare + 20,
    window: 4,
  };
}

function vocabularies({ comparisons, exact, slots }: Layout): Vocabulary[] {
  const keys = exact.filter((key) => key.length === 1).map(([alternatives]) => alternatives);
  const isKey = (slot: number): boolean => keys.some((key) => key[0] === slot);
  const compared = comparisons.map(({ kind, slots }) => ({
    kind,
    slots,
    unique: KINDS[kind].reach === "unique" || isKey(slots[0]),
  }));
  const keyOnly = keys.filter(
    (key, i) =>
      keys.findIndex((other) => other[0] === key[0]) === i && !compared.some(({ slots }) => slots[0] === key[0]),
  );
  return [
    ...compared,
    ...keyOnly.map((key) => ({ kind: (slots[key[0]] as Slot & { make: "column" }).kind, slots: key, unique: true })),
  ];
}

/** The columns that a slot is made from. */
function columnsBehind(layout: Layout, index: number): string[] {
  const slot = layout.slots[index];
  return "from" in slot ? slot.from.flatMap((from) => columnsBehind(layout, from)) : [slot.column];
}

/** The slots, and every slot that they are made from. */
function slotsBehind(layout: Layout, slots: readonly number[]): number[] {
  return slots.flatMap((index) => {
    const slot = layout.slots[index];
    return "from" in slot ? [index, ...slotsBehind(layout, slot.from)] : [index];
  });
}

/** Adds up the counts of each spelling, and puts the commonest first. */
function merged(placeholders: readonly Placeholder[]): Placeholder[] {
  const totals = new Map<string, Placeholder>();
  for (const placeholder of placeholders) {
    const key = JSON.stringify([placeholder.column, placeholder.value]);
    totals.set(key, { ...placeholder, count: placeholder.count + (totals.get(key)?.count ?? 0) });
  }
  return [...totals]
    .sort(([firstKey, a], [secondKey, b]) => b.count - a.count || (firstKey < secondKey ? -1 : 1))
    .map(([, total]) => total);
}

/** Normalises a batch and counts its values, in about `sampleSize` of its records. It stands for `total` records. */
export async function profileBatch(
  batch: RecordBatch,
  settings: MatchSettings,
  total: number,
  sampleSize: number,
  run: Run,
): Promise<{ profile: Profile; records: Records; placeholders: Placeholder[] }> {
  const layout = planLayout(batch, settings);
  const normalizing = planNormalizing(shareBatch(batch), layout, settings.country, splitIntoRanges(batch.count));
  const stock = await run(normalizeTask, normalizing, normalizing.ranges.parts);
  const { records } = normalizing;
  const blocking = blockingRules(layout, total);
  const input = {
    records,
    layout,
    vocabularies: vocabularies(layout),
    total,
    sampleSize,
    fragments: blocking.fragments,
  };
  const counted = await run(countTask, input, input.vocabularies.length);
  const found = counted.map(({ placeholders }, part) => ({ placeholders, slots: input.vocabularies[part].slots }));
  const reported = found.flatMap(({ placeholders, slots }) =>
    placeholders.map(({ hash, count, record }) => {
      const columns = columnsBehind(layout, slots.find((slot) => hashAt(records, record, slot) === hash) ?? slots[0]);
      const cells = columns.map((column) => ({ column, value: cellText(columnOf(batch, column), record), count }));
      return cells.find(({ value }) => value !== "") ?? cells[0];
    }),
  );
  const placeholders = found
    .filter(({ placeholders }) => placeholders.length > 0)
    .map(({ placeholders, slots }) => ({
      slots: slotsBehind(layout, slots),
      hashes: placeholders.map(({ hash }) => hash),
    }));
  const statistics = counted.slice(0, layout.comparisons.length).map(({ statistics }) => statistics);
  return {
    profile: { settings, layout, total, placeholders, statistics, blocking },
    records,
    placeholders: merged([...stock.flat(), ...reported]),
  };
}
