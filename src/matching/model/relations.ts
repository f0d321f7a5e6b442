import type { FieldKind } from "../../core/field-kinds.js";
import type { Layout } from "../records/layout.js";

/** What is believed of a relation before any data is seen. */
export interface RelationPrior {
  /** Completes "they may be ...". */
  readonly label: string;
  /** By kind, how often related records have the value in common; `otherwise` is for kinds not named. */
  readonly shares: Partial<Record<FieldKind, number>>;
  readonly otherwise: number;
  /** The kinds that tell related records apart. Their shares are not learned, or the relation could become "same". */
  readonly apart: readonly FieldKind[];
  /** Related text is alike, but less so than matching text. */
  readonly resembles?: boolean;
}

const PLACE = { address: 0.9, postcode: 0.9, city: 0.9, region: 0.9 };

const HOUSEHOLD: RelationPrior = {
  label: "two people of one household",
  // Twins share a birth date, and some children a parent's name.
  shares: { ...PLACE, familyName: 0.85, phone: 0.5, email: 0.3, givenName: 0.03, date: 0.03, identifier: 0.02 },
  otherwise: 0.1,
  apart: ["givenName", "date", "identifier"],
};

const COLLEAGUES: RelationPrior = {
  label: "two people of one organisation",
  shares: {
    ...PLACE,
    orgName: 0.9,
    phone: 0.4,
    email: 0.1,
    givenName: 0.001,
    familyName: 0.01,
    date: 0.001,
    identifier: 0.02,
  },
  otherwise: 0.3,
  apart: ["givenName", "familyName", "date"],
};

const BRANCHES: RelationPrior = {
  label: "two sites of one organisation",
  shares: { orgName: 0.9, address: 0.005, postcode: 0.1, phone: 0.1, identifier: 0.1 },
  otherwise: 0.5,
  apart: ["address"],
};

const NEIGHBOURS: RelationPrior = {
  label: "two organisations at one address",
  shares: { ...PLACE, orgName: 0.005, text: 0.005, phone: 0.05, email: 0.02, identifier: 0.005 },
  otherwise: 0.05,
  apart: ["orgName", "text", "phone", "email", "identifier"],
};

const VARIANTS: RelationPrior = {
  label: "two similar things",
  shares: { text: 0.9, orgName: 0.9, identifier: 0.01 },
  otherwise: 0.4,
  apart: ["identifier"],
  resembles: true,
};

/** The relations that can be told from a match with the fields at hand. */
export function relationsOf({ subject, comparisons }: Layout): RelationPrior[] {
  const has = (...kinds: FieldKind[]): boolean => comparisons.some(({ kind }) => kinds.includes(kind));
  if (subject === "person")
    return [...(has("givenName", "date") ? [HOUSEHOLD] : []), ...(has("orgName") ? [COLLEAGUES] : [])];
  if (subject === "organisation" && has("address")) return has("orgName", "text") ? [BRANCHES, NEIGHBOURS] : [];
  return has("text", "orgName") ? [VARIANTS] : [];
}
