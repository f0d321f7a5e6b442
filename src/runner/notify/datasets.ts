import { resolve } from "node:path";
import { toList } from "../../core/pipeline/table-keys.js";
import type { Plan } from "../../core/plan.js";

/** A dataset as OpenLineage names it, so that other tools' events meet ours on the same one. */
export interface DatasetName {
  readonly namespace: string;
  readonly name: string;
}

interface Location {
  readonly file?: string | readonly string[];
  readonly postgres?: { readonly url: string; readonly table?: string };
  readonly http?: { readonly url: string };
}

export const jobNamespace = ({ pipeline }: Plan): string => pipeline.openLineage?.namespace ?? "onefold";

/** Where a source or output lives, without credentials or parameters. Anything else goes by the table's name. */
export function datasetName({ file, postgres, http }: Location, table: string, plan: Plan): DatasetName {
  if (file)
    return {
      namespace: "file",
      name: toList(file)
        .map((path) => resolve(plan.folder, path))
        .join(","),
    };
  if (postgres?.table && URL.canParse(postgres.url)) {
    const { hostname, port, pathname, username } = new URL(postgres.url);
    const qualified = postgres.table.includes(".") ? postgres.table : `public.${postgres.table}`;
    return {
      namespace: `postgres://${hostname || "localhost"}:${port || 5432}`,
      name: `${pathname.slice(1) || username}.${qualified}`,
    };
  }
  if (http && URL.canParse(http.url)) {
    const { origin, pathname } = new URL(http.url);
    // Some services take their key as a part of the path.
    return { namespace: origin, name: plan.secrets.redact(pathname) };
  }
  return { namespace: jobNamespace(plan), name: `${plan.name}.${table}` };
}
