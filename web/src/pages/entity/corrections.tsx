import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import type {
  EntityExplanation,
  GoldenValue,
  SourceRecord,
  StepOverview,
} from "../../../../src/app/project/results.js";
import { listed, plural } from "../../../../src/core/words.js";
import { decide, type Proposal } from "../../api/decisions.js";
import { SearchBox, useSearch } from "../../records/search.js";
import { detailsOf, labelOf, titleOf } from "../../records/words.js";
import { Dialog } from "../../ui/dialog.js";
import { Notice } from "../../ui/notice.js";
import { Loaded } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";

const ENTITIES_OFFERED = 8;

interface Props {
  readonly entity: EntityExplanation;
  readonly step: StepOverview;
  readonly onClose: () => void;
}

interface CorrectionProps extends Props {
  readonly title: string;
  readonly confirm: string;
  /** Undefined until the steward has chosen. */
  readonly proposal?: Proposal;
  readonly children: ReactNode;
}

function Correction({ step, proposal, onClose, title, confirm, children }: CorrectionProps): ReactNode {
  const [note, setNote] = useState("");
  const saving = useMutation({
    mutationFn: () => decide({ ...(proposal as Proposal), step: step.step, note: note.trim() || undefined }),
    onSuccess(made): void {
      if (!made) return;
      toast("good", "Saved. It takes effect in the next run.");
      onClose();
    },
  });
  const disabled = !proposal || saving.isPending;
  return (
    <Dialog title={title} confirm={confirm} disabled={disabled} onConfirm={() => saving.mutate()} onClose={onClose}>
      {children}
      <label className="field">
        Note (optional)
        <input className="input" maxLength={2000} value={note} onChange={(event) => setNote(event.target.value)} />
      </label>
      {saving.error && (
        <Notice tone="bad" role="alert" title="This was not saved.">
          {saving.error.message}
        </Notice>
      )}
    </Dialog>
  );
}

interface ChoicesProps {
  readonly label: string;
  readonly choices: readonly { id: string; title: string; detail: string }[];
  readonly chosen?: string;
  readonly onChoose: (id: string) => void;
}

function Choices({ label, choices, chosen, onChoose }: ChoicesProps): ReactNode {
  const group = useId();
  if (choices.length === 0) return <p className="muted">Nothing else was found. Try other words.</p>;
  return (
    <fieldset className="choices" aria-label={label}>
      {choices.map(({ id, title, detail }) => (
        <label key={id}>
          <input type="radio" name={group} checked={id === chosen} onChange={() => onChoose(id)} />
          <span>
            <bdi>{title}</bdi> <span className="muted small">{detail}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}

export function SplitDialog({ record, ...props }: Props & { readonly record: SourceRecord }): ReactNode {
  const others = plural(props.entity.records.length - 1, "other record");
  return (
    <Correction
      {...props}
      title={`Split off ${record.name}?`}
      confirm="Split off"
      proposal={{ kind: "split", record: record.name }}
    >
      <p>
        <strong>{titleOf(record.values, props.step)}</strong>
        <br />
        {detailsOf(record.values, props.step)}
      </p>
      <p className="muted">
        It will be kept apart from the {others} here, however alike they look. This can be undone.
      </p>
    </Correction>
  );
}

export function PinDialog({ value, ...props }: Props & { readonly value: GoldenValue }): ReactNode {
  const [record, setRecord] = useState<string>();
  const { column, winner, agreeing, losers } = value;
  const keyed = new Set(props.entity.records.flatMap(({ name, keyed }) => (keyed ? [name] : [])));
  const current = { value: value.value ?? "", records: winner ? [winner, ...agreeing] : [] };
  const choices = [current, ...losers].flatMap(({ value: title, records }) => {
    const id = records.find((name) => keyed.has(name));
    const also = records.filter((name) => name !== id);
    return id ? [{ id, title, detail: `From ${id}${also.length > 0 ? `; also in ${listed(also, 3)}` : ""}` }] : [];
  });
  const proposal = record === undefined ? undefined : ({ kind: "pin", record, column } as const);
  return (
    <Correction {...props} title={`Pin a value for ${labelOf(column)}`} confirm="Pin value" proposal={proposal}>
      <p className="muted">
        The golden record will take this field from the record that you choose, even if it changes there.
      </p>
      <Choices label="Values" choices={choices} chosen={record} onChoose={setRecord} />
    </Correction>
  );
}

export function MergeDialog({ name, ...props }: Props & { readonly name: string }): ReactNode {
  const { entity, step } = props;
  const [text, setText] = useState(name);
  const [chosen, setChosen] = useState<string>();
  const found = useSearch(step.step, text, ENTITIES_OFFERED);
  const others = found.data?.entities.filter(({ entityId }) => entityId !== entity.entityId) ?? [];
  const choices = others.map(({ entityId, values, recordCount }) => ({
    id: entityId,
    title: titleOf(values, step),
    detail: [plural(recordCount, "record"), detailsOf(values, step)].filter(Boolean).join(" · "),
  }));
  // A choice that a new search has taken off the screen no longer counts.
  const right = choices.find(({ id }) => id === chosen)?.id;
  const proposal = right === undefined ? undefined : ({ kind: "merge", left: entity.entityId, right } as const);
  return (
    <Correction {...props} title="Merge with another entity" confirm="Merge" proposal={proposal}>
      <p className="muted">Find the entity that is really the same as {name}. Their records will become one entity.</p>
      <SearchBox value={text} onChange={setText} />
      <Loaded query={found}>
        {() => <Choices label="Entities" choices={choices} chosen={chosen} onChoose={setChosen} />}
      </Loaded>
    </Correction>
  );
}
