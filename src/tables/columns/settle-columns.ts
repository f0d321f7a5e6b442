import { OnefoldError } from "../../core/errors.js";
import type { Table } from "../../core/table.js";
import type { Engine } from "../../engines/engine.js";
import { takeCensus } from "./census.js";
import { conversionOf } from "./conversion.js";
import type { Settled } from "./convert-rows.js";
import type { Binding } from "./declarations.js";

/** Looks at the whole of each column that is read from text, and chooses one reading for it. */
export async function settleColumns(engine: Engine, table: Table, bindings: readonly Binding[]): Promise<Settled[]> {
  const conversions = await Promise.all(bindings.map((binding) => conversionOf(binding, engine.dialect)));
  const asking = conversions.flatMap(({ reader, sql }) =>
    reader?.question ? [{ ...reader.question, text: sql, reader }] : [],
  );
  const answers = await takeCensus(engine, table.relation, asking);
  return conversions.map(({ column, sql, reader }) => {
    try {
      const reading = reader?.settle(answers[asking.findIndex((each) => each.reader === reader)] ?? {});
      return { column: reading ? { ...column, scale: reading.scale } : column, sql, reading };
    } catch (error) {
      if (!(error instanceof OnefoldError)) throw error;
      return { column, sql, doubt: error.message };
    }
  });
}
