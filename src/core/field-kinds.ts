export const FIELD_KINDS = [
  "givenName",
  "familyName",
  "personName",
  "orgName",
  "email",
  "phone",
  "date",
  "address",
  "city",
  "region",
  "postcode",
  "identifier",
  "category",
  "text",
  "number",
] as const;

/** What a column means to the matcher, which decides how it is normalised and compared. */
export type FieldKind = (typeof FIELD_KINDS)[number];

export interface Field {
  readonly column: string;
  readonly kind: FieldKind;
  /** Sets apart two things of one kind, such as a billing and a shipping address. */
  readonly group?: string;
}
