import { IntMap } from "../int-map.js";
import { normalizeTask, planNormalizing } from "../records/normalize-records.js";
import type { Records } from "../records/records.js";
import { runHere, splitIntoRanges } from "../task.js";
import type { RecordBatch } from "../types.js";
import { FrequencyTable } from "./frequencies.js";
import type { Profile } from "./model.js";

/** Writes what the profile knows of each value into its cell: that it is a placeholder, or how common it is. */
export class Annotator {
  private readonly placeholders: { readonly slot: number; readonly table: IntMap }[];
  private readonly frequencies: { readonly slot: number; readonly table: IntMap }[];

  constructor(
    { placeholders, layout, statistics }: Profile,
    private readonly records: Records,
  ) {
    this.placeholders = placeholders.flatMap(({ slots, hashes }) => {
      const table = new IntMap(64 + 4 * hashes.length);
      for (const hash of hashes) table.add(hash, 1);
      return slots.map((slot) => ({ slot, table }));
    });
    this.frequencies = layout.comparisons.flatMap(({ slots }, index) =>
      slots.map((slot) => ({ slot, table: new FrequencyTable(statistics[index].values).listed })),
    );
  }

  /** Slot by slot, so that one table at a time is in the cache. */
  annotate(start: number, end: number): void {
    const { cells, stride } = this.records;
    for (const { slot, table } of this.placeholders) {
      for (let at = start * stride + 3 * slot + 1; at < end * stride; at += stride)
        if (table.get(cells[at]) !== 0) cells[at] = 0;
    }
    for (const { slot, table } of this.frequencies) {
      for (let at = start * stride + 3 * slot + 1; at < end * stride; at += stride)
        cells[at + 1] = table.get(cells[at]);
    }
  }
}

/** Normalises a batch as the records that the profile was made from were, on this thread. */
export function prepareRecords(profile: Profile, batch: RecordBatch): Records {
  const input = planNormalizing(batch, profile.layout, profile.settings.country, splitIntoRanges(batch.count));
  runHere(normalizeTask, input, input.ranges.parts);
  new Annotator(profile, input.records).annotate(0, batch.count);
  return input.records;
}
