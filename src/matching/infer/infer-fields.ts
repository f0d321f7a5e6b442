import type { Field, FieldKind } from "../../core/field-kinds.js";
import { ADDRESS_KINDS, NAME_KINDS } from "../records/layout.js";
import { alignColumns, type CommonColumn } from "./align.js";
import { classify, type Guess } from "./classify.js";
import { readNeighbours } from "./neighbours.js";
import type { TableSample } from "./sample.js";

export { mayBeSurrogate } from "./classify.js";
export type { ColumnSample, TableSample } from "./sample.js";

/** What one table needs before it is stacked with the others. */
export interface TableAlignment {
  /** Its columns' own names, and the names that earlier tables have for the same thing. */
  readonly renames: ReadonlyMap<string, string>;
  /** A column of whole names that other tables have, and this table's own columns that add up to it. */
  readonly wholeName?: { readonly column: string; readonly parts: readonly string[] };
}

export interface Inference {
  /** By the columns' common names. */
  readonly fields: readonly Field[];
  /** Row numbers and systems' own keys. */
  readonly surrogates: readonly string[];
  readonly tables: readonly TableAlignment[];
}

/** Kinds that a column has for want of a better one. */
const PLAIN_KINDS: readonly FieldKind[] = ["text", "number", "category"];
/** Past this many such columns, more add time and noise but no evidence. */
const MOST_PLAIN_FIELDS = 16;
/** Columns of these kinds are compared with their fellows under other names, as a fax is with a phone. */
const POOLED_KINDS: readonly (FieldKind | undefined)[] = [...NAME_KINDS, "address", "email", "phone"];

interface Candidate extends Guess {
  readonly name: string;
  readonly kind: FieldKind;
}

function isSurrogate({ parts }: CommonColumn): boolean {
  return [...parts.values()].some(({ meaning, kind }) => meaning === "surrogate" && !kind);
}

/** The reading that speaks for the column: one that a header bears out, and then the one with most values. */
function candidateOf(column: CommonColumn): Candidate[] {
  const weight = ({ meaning, profile }: Guess): number => (meaning ? 1e6 : 0) + profile.values.length;
  const [best] = [...column.parts.values()].sort((a, b) => weight(b) - weight(a));
  if (!best.kind || isSurrogate(column)) return [];
  return [{ ...best, name: column.name, kind: best.kind }];
}

/** What happens to a person or an organisation, such as an order or a note, does not say who they are. */
function withoutEvents(candidates: readonly Candidate[]): Candidate[] {
  const isAboutParties = candidates.some(({ kind }) => NAME_KINDS.includes(kind) || kind === "orgName");
  const hasBirth = candidates.some(({ meaning }) => meaning === "birth");
  const isEvent = ({ kind, meaning, profile }: Candidate): boolean => {
    if (meaning) return meaning === "event" || meaning === "measure" || meaning === "note";
    return (hasBirth && kind === "date") || (kind === "number" && profile.is("amount"));
  };
  return candidates.filter((candidate) => !(isAboutParties && isEvent(candidate)));
}

function mostTelling(candidates: readonly Candidate[]): Candidate[] {
  const information = ({ profile }: Candidate): number => profile.fill * Math.log2(1 + profile.distinct.size);
  const plain = candidates.filter(({ kind, meaning }) => PLAIN_KINDS.includes(kind) && meaning !== "birth");
  const surplus = plain.toSorted((a, b) => information(b) - information(a)).slice(MOST_PLAIN_FIELDS);
  return candidates.filter((candidate) => !surplus.includes(candidate));
}

/** A role such as `billing` makes a group only beside another column of the same kind in another role. */
function fieldOf({ name, kind, role }: Candidate, all: readonly Candidate[]): Field {
  const family = [NAME_KINDS, ADDRESS_KINDS].find((kinds) => kinds.includes(kind));
  const relatives = all.filter((other) => family?.includes(other.kind));
  const isTwin = (one: Candidate, other: Candidate): boolean =>
    one.role === role &&
    other.role !== role &&
    (one.kind === other.kind || family === NAME_KINDS || (role === "birth" && other.kind === "address"));
  const isApart = role !== undefined && relatives.some((one) => relatives.some((other) => isTwin(one, other)));
  return isApart ? { column: name, kind, group: role } : { column: name, kind };
}

function alignmentOf(table: number, common: readonly CommonColumn[], fields: readonly Field[]): TableAlignment {
  const own = new Map(
    common.flatMap(({ name, parts }) => (parts.has(table) ? [[name, parts.get(table) as Guess] as const] : [])),
  );
  const renames = new Map(
    [...own].map(([name, { column }]) => [column.name, name] as const).filter(([from, to]) => from !== to),
  );
  const ofKind = (kind: FieldKind): Field[] => fields.filter((field) => field.kind === kind && !field.group);
  const parts = [...ofKind("givenName"), ...ofKind("familyName")].flatMap(
    ({ column }) => own.get(column)?.column.name ?? [],
  );
  const wholes = ofKind("personName");
  const lacksWhole = parts.length > 0 && wholes.length > 0 && !wholes.some(({ column }) => own.has(column));
  return lacksWhole ? { renames, wholeName: { column: wholes[0].column, parts } } : { renames };
}

/**
 * Works out from headers and sampled values which columns tell entities apart, what kind each is, and which columns of
 * different tables are one. Row numbers, a system's own keys and load times are left out. With `sharedOnly`, so is
 * whatever only one table has.
 */
export function inferFields(tables: readonly TableSample[], sharedOnly: boolean = false): Inference {
  const guesses = tables.map((table) => table.columns.map((column) => classify(column, table)));
  for (const own of guesses) readNeighbours(own);
  const common = alignColumns(guesses);
  const isShared = ({ parts }: CommonColumn): boolean =>
    parts.size > 1 || [...parts.values()].some(({ kind }) => POOLED_KINDS.includes(kind));
  const considered = sharedOnly ? common.filter(isShared) : common;
  const candidates = mostTelling(withoutEvents(considered.flatMap(candidateOf)));
  const fields = candidates.map((candidate) => fieldOf(candidate, candidates));
  const surrogates = common.filter(isSurrogate).map(({ name }) => name);
  return { fields, surrogates, tables: tables.map((_, table) => alignmentOf(table, common, fields)) };
}
