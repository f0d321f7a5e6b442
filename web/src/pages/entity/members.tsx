import { Split } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { EntityExplanation, SourceRecord, StepOverview } from "../../../../src/app/project/results.js";
import { plural } from "../../../../src/core/words.js";
import { Origin } from "../../records/origin.js";
import { columnsOf, labelOf } from "../../records/words.js";
import { Button } from "../../ui/button.js";
import { Card } from "../../ui/card.js";
import { Graph } from "../../ui/graph.js";
import { Pager } from "../../ui/pager.js";
import { Table, type TableColumn } from "../../ui/table.js";
import { Value } from "../../ui/value.js";
import { clusterGraph } from "./cluster-graph.js";

const PAGE_SIZE = 20;

interface Props {
  readonly entity: EntityExplanation;
  readonly step: StepOverview;
  /** A new object for each request to show a record, so that asking again scrolls to it again. */
  readonly shown?: { readonly name: string };
  readonly onShow: (record: string) => void;
  readonly onSplit: (record: SourceRecord) => void;
}

function recordColumns({ entity, step, onSplit }: Props): TableColumn<SourceRecord>[] {
  const filled = columnsOf(step).filter((column) => entity.records.some(({ values }) => values[column]));
  const record = (each: SourceRecord): ReactNode => (
    <div className="entry">
      <div>
        <strong>
          <Value value={each.name} clipped />
        </strong>
        <Origin record={each} />
      </div>
      {each.keyed && entity.records.length > 1 && (
        <Button look="quiet" icon={Split} label={`Split off ${each.name}`} onClick={() => onSplit(each)}>
          Split off
        </Button>
      )}
    </div>
  );
  return [
    { title: "Record", cell: record },
    ...filled.map(
      (column): TableColumn<SourceRecord> => ({
        title: labelOf(column),
        cell: ({ values }) => <Value value={values[column]} clipped />,
      }),
    ),
  ];
}

export function Members(props: Props): ReactNode {
  const { entity, step, shown, onShow } = props;
  const { records } = entity;
  const graph = useMemo(() => clusterGraph(entity, step), [entity, step]);
  const [paged, setPaged] = useState({ shown, offset: 0 });
  const position = Math.max(
    0,
    records.findIndex(({ name }) => name === shown?.name),
  );
  const offset = paged.shown === shown ? paged.offset : position - (position % PAGE_SIZE);
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const row = shown && holder.current?.querySelector(".chosen");
    row?.scrollIntoView({ block: "center", inline: "start" });
    row?.querySelector("button")?.focus({ preventScroll: true });
  }, [shown]);

  const drawn = graph.nodes.length < records.length ? ` The ${graph.nodes.length} nearest the middle are drawn.` : "";
  const hint =
    records.length > 1
      ? `Each line is a link that holds them together, with how sure the match was.${drawn}`
      : "No other record matched it.";
  return (
    <Card title={plural(records.length, "source record")} hint={hint}>
      {records.length > 1 && (
        <Graph label="The links between the records" {...graph} selected={shown?.name} onSelect={onShow} />
      )}
      <div ref={holder}>
        <Table
          label="Source records"
          columns={recordColumns(props)}
          items={records.slice(offset, offset + PAGE_SIZE)}
          keyOf={({ name }) => name}
          classOf={({ name }) => (name === shown?.name ? "chosen" : undefined)}
        />
      </div>
      <Pager
        things="records"
        offset={offset}
        size={PAGE_SIZE}
        total={records.length}
        onMove={(moved) => setPaged({ shown, offset: moved })}
      />
    </Card>
  );
}
