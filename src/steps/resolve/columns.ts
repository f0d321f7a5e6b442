import type { Column, ColumnType } from "../../core/table.js";

const columnsOf =
  (type: ColumnType) =>
  (...names: string[]): Column[] =>
    names.map((name) => ({ name, type }));

export const texts = columnsOf("text");
export const integers = columnsOf("integer");
export const SCORE: Column = { name: "score", type: "float" };

export const CHANGE_COLUMNS = [...integers("sequence", "run"), ...texts("change", "entity_id", "previous_id")];

/** What the next run needs to know of each entity. */
export const ENTITY_COLUMNS = [...texts("entity_id"), ...integers("born", "record_count", "fingerprint")];
