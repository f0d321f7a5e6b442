/** The two halves of a record's name, `TABLE:KEY`. A key of several columns is a compact JSON array of text. */
export interface RecordName {
  readonly source: string;
  readonly key: string;
}

export function joinRecordName({ source, key }: RecordName): string {
  return `${source}:${key}`;
}

/** Splits at the first colon, which no table's name holds. */
export function splitRecordName(name: string): RecordName {
  const colon = name.indexOf(":");
  return { source: name.slice(0, colon), key: name.slice(colon + 1) };
}
