import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import type { EntityExplanation, GoldenValue, StepOverview } from "../../../../src/app/project/results.js";
import { Origin } from "../../records/origin.js";
import { columnsOf, labelOf } from "../../records/words.js";
import { Button } from "../../ui/button.js";
import { Card } from "../../ui/card.js";
import { Badge } from "../../ui/notice.js";
import { Table, type TableColumn } from "../../ui/table.js";
import { Missing, Value } from "../../ui/value.js";

const RULES: Record<string, string> = {
  mostCommon: "Most common",
  longest: "Longest",
  min: "Lowest",
  max: "Highest",
  all: "All values",
  latest: "Latest by",
  prefer: "Prefers",
  pin: "Pinned",
};

interface Props {
  readonly entity: EntityExplanation;
  readonly step: StepOverview;
  readonly onShow: (record: string) => void;
  readonly onPin: (value: GoldenValue) => void;
}

/** Some rules come with their setting, as in `latest updated_at`. */
function ruleWords(rule: string): string {
  const [name, ...setting] = rule.split(" ");
  return [RULES[name] ?? name, ...setting].join(" ");
}

function Losers({ losers }: Pick<GoldenValue, "losers">): ReactNode {
  return (
    <span className="muted losers">
      <Value value={losers.map(({ value }) => value).join(" · ")} clipped />
    </span>
  );
}

export function GoldenRecord({ entity, step, onShow, onPin }: Props): ReactNode {
  const order = columnsOf(step);
  const values = entity.values.toSorted((one, other) => order.indexOf(one.column) - order.indexOf(other.column));
  function source({ winner, value }: GoldenValue): ReactNode {
    const record = entity.records.find(({ name }) => name === winner);
    if (!record) return value === null ? <Missing /> : "Several records";
    return (
      <>
        <button type="button" className="link" onClick={() => onShow(record.name)}>
          {record.name}
        </button>{" "}
        <Origin record={record} />
      </>
    );
  }
  const columns: TableColumn<GoldenValue>[] = [
    { title: "Field", cell: ({ column }) => <span className="muted">{labelOf(column)}</span> },
    {
      title: "Value",
      kind: "prose",
      cell: ({ value }) => (
        <strong>
          <Value value={value} />
        </strong>
      ),
    },
    { title: "Taken from", cell: source },
    {
      title: "Rule",
      cell: ({ rule }) =>
        rule ? <Badge tone={rule === "pin" ? "info" : "plain"}>{ruleWords(rule)}</Badge> : <Missing />,
    },
    { title: "Not chosen", cell: ({ losers }) => <Losers losers={losers} /> },
    {
      title: "",
      kind: "number",
      cell: (value) =>
        value.losers.length > 0 && (
          <Button
            look="quiet"
            icon={Pin}
            label={`Pin a value for ${labelOf(value.column)}`}
            onClick={() => onPin(value)}
          >
            Pin
          </Button>
        ),
    },
  ];
  return (
    <Card title="Golden record" hint="The best value for each field, where it came from and the rule that chose it.">
      <Table label="Golden record" columns={columns} items={values} keyOf={({ column }) => column} />
    </Card>
  );
}
