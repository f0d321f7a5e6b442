import { TableProperties } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TablePage } from "../../../../src/app/project/results.js";
import type { Row } from "../../../../src/core/summary.js";
import type { Column } from "../../../../src/core/table.js";
import { formatCount, plural } from "../../../../src/core/words.js";
import { useGet } from "../../api/queries.js";
import { DownloadButton } from "../../ui/download-button.js";
import { Pager } from "../../ui/pager.js";
import { Blank, Loaded } from "../../ui/states.js";
import { Table, type TableColumn } from "../../ui/table.js";
import { Value } from "../../ui/value.js";

const PAGE_SIZE = 10;
const NUMBERS = ["integer", "decimal", "float"];
/** The columns of rejects and violations that must be read whole. */
const WRAPPED = ["reason", "rule", "raw"];

function tableColumn({ name, type }: Column): TableColumn<Row> {
  if (WRAPPED.includes(name)) return { title: name, kind: "prose", cell: (row) => <Value value={row[name]} /> };
  return {
    title: name,
    kind: NUMBERS.includes(type) ? "number" : undefined,
    cell: (row) => <Value value={row[name]} clipped />,
  };
}

interface Props {
  readonly table: string;
  readonly run: number;
  /** What the rows are, as a sentence. */
  readonly about?: string;
}

export function TableRows({ table, run, about }: Props): ReactNode {
  const [offset, setOffset] = useState(0);
  const page = useGet<TablePage>(`tables/${table}`, { run, offset, limit: PAGE_SIZE }, true);
  return (
    <Loaded query={page}>
      {({ columns, rows, total, kept }) =>
        total === 0 ? (
          <Blank icon={TableProperties} title="No rows">
            This table was empty in this run.
          </Blank>
        ) : (
          <>
            <div className="toolbar">
              <p className="muted">
                {about} {kept < total ? `The first ${formatCount(kept)} of ` : ""}
                {plural(total, "row")}.
              </p>
              {kept === total && <DownloadButton path={`tables/${table}`} query={{ run }} name={table} />}
            </div>
            <Table label={table} columns={columns.map(tableColumn)} items={rows} />
            <Pager things="rows" offset={offset} size={PAGE_SIZE} total={kept} onMove={setOffset} />
          </>
        )
      }
    </Loaded>
  );
}
