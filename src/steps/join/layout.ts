import type { JoinSpec } from "../../core/pipeline/step-schema.js";
import { type Column, findColumn, originsOf, requireColumn, uniqueNames } from "../../core/table.js";
import { commonType } from "../../tables/stack.js";
import { mergedWith, type Sides } from "./sides.js";

/** A column of the joined table, with the column on each side that fills it. */
export interface Slot {
  readonly column: Column;
  readonly left?: Column;
  readonly right?: Column;
}

export function keepsRightOnly({ how }: JoinSpec): boolean {
  return how === "right" || how === "full";
}

function takenColumns(spec: JoinSpec, sides: Sides): Column[] {
  const { name, table, key } = sides.right;
  const asked = spec.take?.map((each) => requireColumn(table, each, name)) ?? table.columns;
  // A right-only row always shows its key.
  const shown = keepsRightOnly(spec) ? key.filter((column) => !asked.includes(column)) : [];
  return [...new Set([...shown, ...asked])].filter((column) => !mergedWith(column, sides));
}

/** The joined table's own columns: the left's, then those taken from the right. */
export function layoutOf(spec: JoinSpec, sides: Sides): Slot[] {
  const { left, right } = sides;
  const own = left.table.columns.map((column): Slot => {
    const twin = keepsRightOnly(spec) ? right.key.find((each) => mergedWith(each, sides) === column) : undefined;
    if (!twin) return { column, left: column };
    const both = [column, twin];
    return {
      column: { ...column, scale: undefined, ...commonType(both), origins: originsOf(both) },
      left: column,
      right: twin,
    };
  });
  const taken = takenColumns(spec, sides);
  const prefix = right.name.replace(".", "_");
  const isFree = (column: Column): boolean =>
    !findColumn(left.table.columns, column.name) && right.table.columns.includes(column);
  const wanted = taken.map((column) => (isFree(column) ? column.name : `${prefix}__${column.name}`));
  const names = uniqueNames([...left.table.columns.map(({ name }) => name), ...wanted]).slice(own.length);
  return [...own, ...taken.map((column, at) => ({ column: { ...column, name: names[at] }, right: column }))];
}
