import { OnefoldError } from "../../core/errors.js";
import type { Session } from "../../engines/postgres/session.js";
import type { Load } from "./load.js";

interface Reference {
  readonly child: string;
  readonly parent: string;
  /** Deleting a parent's row deletes or changes the child's rows. */
  readonly cascades: boolean;
}

function refuseRepeatedTable(loads: readonly Load[]): void {
  for (const load of loads) {
    const isShared = loads.some((other) => other !== load && other.table === load.table);
    if (isShared && (load.clear || load.create)) {
      throw new OnefoldError("usage", `Two outputs write the table ${load.label}. Stack their rows in a union step.`);
    }
  }
}

/** Puts each table after those that it refers to, and refuses a load that would take another table's rows with it. */
export async function inReferenceOrder(session: Session, loads: readonly Load[]): Promise<Load[]> {
  refuseRepeatedTable(loads);
  // A foreign key to one of a table's partitions counts as one to the table.
  const references = await session.query<Reference>(
    `SELECT coalesce(pg_partition_root(conrelid), conrelid)::regclass::text AS child, name AS parent,
            confdeltype IN ('c', 'n', 'd') AS cascades
     FROM unnest($1::text[]) AS name JOIN pg_constraint
       ON confrelid = name::regclass OR confrelid IN (SELECT relid FROM pg_partition_tree(name::regclass))`,
    [loads.flatMap(({ table, create }) => (create ? [] : [table]))],
  );
  const loadOf = (table: string): Load | undefined => loads.find((load) => load.table === table);
  for (const { child, parent, cascades } of references) {
    if (cascades && loadOf(parent)?.clear && loadOf(child)?.clear !== "true") {
      throw new OnefoldError(
        "usage",
        `Replacing rows of ${parent} would delete or change rows of ${child}, through its foreign key. Use mode: upsert.`,
      );
    }
  }

  const seen = new Set<Load>();
  const withParents = (load: Load): Load[] => {
    if (seen.has(load)) return [];
    seen.add(load);
    const parents = loads.filter(({ table }) =>
      references.some((to) => to.child === load.table && to.parent === table),
    );
    return [...parents.flatMap(withParents), load];
  };
  return loads.flatMap(withParents);
}
