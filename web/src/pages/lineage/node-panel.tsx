import type { ReactNode } from "react";
import type { Finding, RuleResult, Summary, TableFigures } from "../../../../src/core/summary.js";
import type { Column } from "../../../../src/core/table.js";
import { formatCount, formatShare, listed } from "../../../../src/core/words.js";
import type { Manifest } from "../../../../src/store/run-folder.js";
import { Card, type Figure, Figures } from "../../ui/card.js";
import { Badge, Notice } from "../../ui/notice.js";
import { Table, type TableColumn } from "../../ui/table.js";
import { type Tab, Tabs } from "../../ui/tabs.js";
import { Findings } from "./findings.js";
import { KINDS, ownerOf, type PipelineNode } from "./pipeline-graph.js";
import { TableRows } from "./table-rows.js";

interface Props {
  readonly node: PipelineNode;
  readonly run: Summary;
  readonly manifest: Manifest;
  readonly onSelect: (table: string) => void;
}

/** The side tables that get a tab when they have rows. */
const PARTS = [
  { part: "rejects", title: "Rejected", about: "These could not be read, and were set aside." },
  { part: "violations", title: "Broke a rule", about: "Each row is listed once for each rule that it breaks." },
  { part: "unmatched", title: "Unmatched", about: "These found no partner. A near key is only a suggestion." },
  { part: "unmatchedRight", title: "Unused", about: "No row asked for these rows of the second table." },
];

const RULE_COLUMNS: TableColumn<RuleResult>[] = [
  { title: "Rule", kind: "prose", cell: ({ demand }) => demand },
  { title: "Result", cell: ({ passed }) => <Badge tone={passed ? "good" : "bad"}>{passed ? "Met" : "Broken"}</Badge> },
];

function figuresOf(figures: TableFigures): Figure[] {
  const count = (value?: number): string | undefined => (value === undefined ? undefined : formatCount(value));
  return [
    ["Read", count(figures.read ?? figures.records)],
    ["Filtered out", count(figures.filtered)],
    ["Rejected", count(figures.rejected)],
    ["Merged", count(figures.merged)],
    ["Matched", count(figures.matched)],
    ["Unmatched", count(figures.unmatched)],
    ["Match rate", figures.matchRate === undefined ? undefined : formatShare(figures.matchRate)],
    ["Rows", count(figures.rows)],
    ["Pairs to review", count(figures.review)],
  ];
}

function originColumns({ node, onSelect }: Props): TableColumn<Column>[] {
  const origins = ({ origins = [] }: Column): ReactNode => (
    <span className="row">
      {origins.map(({ table, column }) => (
        <button key={`${table}.${column}`} type="button" className="link" onClick={() => onSelect(table)}>
          {table}.{column}
        </button>
      ))}
      {origins.length === 0 && <span className="muted">Made by {node.name}</span>}
    </span>
  );
  return [
    { title: "Column", cell: ({ name }) => name },
    { title: "Type", cell: ({ type }) => <Badge>{type}</Badge> },
    { title: "Comes from", kind: "prose", cell: origins },
  ];
}

function findingsTab(title: string, findings: readonly Finding[], tone: "warn" | "bad"): Tab[] {
  if (findings.length === 0) return [];
  return [{ title, count: findings.length, tone, content: <Findings findings={findings} tone={tone} /> }];
}

function tabsOf(props: Props): Tab[] {
  const { node, run, manifest } = props;
  const { name } = node;
  const number = run.run as number;
  const { columns } = manifest.tables[name];
  const rules = run.tables[name]?.contract;
  const own = (findings: readonly Finding[]): Finding[] => findings.filter(({ table }) => ownerOf(table) === name);
  const drift = own(run.warnings).filter(({ code }) => code === "drift");
  const warnings = own(run.warnings).filter(({ code }) => code !== "drift");
  const parts = PARTS.flatMap(({ part, title, about }): Tab[] => {
    const count = manifest.tables[`${name}.${part}`]?.rows;
    return count ? [{ title, count, content: <TableRows table={`${name}.${part}`} run={number} about={about} /> }] : [];
  });
  return [
    ...findingsTab("Problems", own(run.violations), "bad"),
    { title: "Rows", content: <TableRows table={name} run={number} /> },
    {
      title: "Columns",
      count: columns.length,
      content: <Table label="Columns" columns={originColumns(props)} items={columns} />,
    },
    ...(rules
      ? [
          {
            title: "Contract",
            count: rules.length,
            content: <Table label="Rules" columns={RULE_COLUMNS} items={rules} />,
          },
        ]
      : []),
    ...parts,
    ...findingsTab("Drift", drift, "warn"),
    ...findingsTab("Warnings", warnings, "warn"),
  ];
}

export function NodePanel(props: Props): ReactNode {
  const { node, run, manifest } = props;
  const figures = run.tables[node.name];
  const ledger = figures ? figuresOf(figures).filter(([, value]) => value !== undefined) : [];
  const error = run.tasks.find(({ name, kind }) => name === node.name && kind === node.role)?.error;
  const targets = run.outputs.filter(({ from }) => ownerOf(from) === node.name).map(({ to }) => to);
  const made = `${KINDS[node.kind].words} ${listed(node.inputs)}`.trim();
  return (
    <Card
      title={node.name}
      hint={targets.length > 0 ? `${made}. Saved to ${listed(targets)}.` : `${made}.`}
      actions={figures?.stale && <Badge tone="warn">From an earlier copy</Badge>}
    >
      {(error || !figures) && (
        <div className="padded">
          <Notice tone={error ? "bad" : "plain"}>{error ?? "The run stopped before it reached this table."}</Notice>
        </div>
      )}
      {ledger.length > 1 && <Figures figures={ledger} />}
      {manifest.tables[node.name] && (
        <div className="ruled">
          <Tabs label={`About ${node.name}`} tabs={tabsOf(props)} />
        </div>
      )}
    </Card>
  );
}
