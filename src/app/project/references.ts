import { parse } from "lossless-json";
import { OnefoldError } from "../../core/errors.js";
import { joinRecordName, type RecordName, splitRecordName } from "../../core/record-name.js";
import { foldName } from "../../core/table.js";
import { listed, quoted, suggest } from "../../core/words.js";
import { NotFoundError } from "./errors.js";
import { isAmong, type Member, membersWhere, namesOf } from "./members.js";
import type { ResolvedRun } from "./resolved-run.js";

/** The entity id that the text is, if it is one. No record's name looks like this, since each has a colon. */
export function entityIdIn(text: string): string | undefined {
  return /^e_[0-9a-f]{20}$/.exec(foldName(text))?.[0];
}

/** A key of several columns as a run spells it, however it was spaced and whether or not numbers were quoted. */
function compactKey(key: string): string[] {
  if (!/^\[[^[{]/.test(key)) return [];
  try {
    const compact = JSON.stringify(parse(key, null, (digits) => digits));
    // DuckDB writes the hex digits of an escape in upper case.
    return [compact, compact.replace(/\\(?:u(....)|.)/g, (all, hex) => (hex ? `\\u${hex.toUpperCase()}` : all))];
  } catch {
    // It is no JSON, and so a plain key that begins with a bracket.
    return [];
  }
}

function sourceNamed(written: string, sources: readonly string[]): string | undefined {
  return (
    sources.find((name) => name === written.trim()) ?? sources.find((name) => foldName(name) === foldName(written))
  );
}

/** The records that typed text may name, the most literal reading first. */
export function readingsOf(text: string, sources: readonly string[]): RecordName[] {
  if (!text.includes(":")) return [];
  const written = splitRecordName(text);
  const source = sourceNamed(written.source, sources);
  const keys = new Set([written.key, written.key.trim(), ...compactKey(written.key.trim())]);
  return source === undefined ? [] : [...keys].map((key) => ({ source, key }));
}

const sourcesOf = (run: ResolvedRun): string[] => run.resolution.sources.map(({ name }) => name);

/** The record that each text names, where the run holds it. */
export async function findMembers(run: ResolvedRun, texts: readonly string[]): Promise<(Member | undefined)[]> {
  const sources = sourcesOf(run);
  const readings = texts.map((text) => readingsOf(text, sources));
  const keys = readings.flat().map(({ key }) => key);
  const byName = new Map((await membersWhere(run, isAmong("key", keys))).map((member) => [member.name, member]));
  return readings.map((names) => names.map((name) => byName.get(joinRecordName(name))).find(Boolean));
}

/** Why the text names no record. */
export function unknownRecordMessage(run: ResolvedRun, text: string): string {
  if (entityIdIn(text)) return `${text.trim()} is an entity. Name one of its records.`;
  const sources = sourcesOf(run);
  if (!text.includes(":")) {
    return `${quoted(text)} is no record or entity id. A record is called TABLE:KEY, as in ${sources[0]}:17, and an id is e_ and 20 hex digits.`;
  }
  const { source } = splitRecordName(text);
  if (sourceNamed(source, sources)) return `${run.step} has no record ${quoted(text)} as of run ${run.run}.`;
  return `${run.step} has no records from ${quoted(source)}. ${suggest(source, sources, "tables")}`;
}

export async function requireMembers(run: ResolvedRun, texts: readonly string[]): Promise<Member[]> {
  const members = await findMembers(run, texts);
  const missing = texts.find((_, at) => !members[at]);
  if (missing === undefined) return members as Member[];
  const sameKey = await membersWhere(run, isAmong("key", [missing.slice(missing.indexOf(":") + 1).trim()]));
  const hint = sameKey.length > 0 ? ` The records with that key are: ${listed(namesOf(sameKey))}.` : "";
  throw new NotFoundError(unknownRecordMessage(run, missing) + hint);
}

export function unkeyedMessage({ name, source }: Member): string {
  return `${name} has no key, so a later run could not find it again. Set key on ${source}, run, and then decide.`;
}

export function requireKeyed(member: Member): Member {
  if (member.keyed) return member;
  throw new OnefoldError("usage", unkeyedMessage(member));
}
