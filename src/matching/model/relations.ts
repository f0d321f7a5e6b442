import type { ComparedKind } from "../kinds.js";
import { ADDRESS_KINDS, type Layout } from "../records/layout.js";

/** A comparison's kind, except for what names an organisation or thing, an organisation's finest place, and a year. */
export type Role = ComparedKind | "title" | "site" | "year";

/** What is believed of a relation before any data is seen. */
export interface RelationPrior {
  /** Completes "they may be ...". */
  readonly label: string;
  /** By role, how often related records have the value in common; `otherwise` is for roles not named. */
  readonly shares: Partial<Record<Role, number>>;
  readonly otherwise: number;
  /** The roles that tell related records apart. Their shares are not learned, or the relation could become "same". */
  readonly apart: readonly Role[];
  /** The roles in which related text is alike, but less so than matching text. */
  readonly similar?: readonly Role[];
}

const PLACE = { site: 0.9, address: 0.9, postcode: 0.9, city: 0.9, region: 0.9 };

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
  shares: { title: 0.9, site: 0.005, postcode: 0.1, phone: 0.1, identifier: 0.1 },
  otherwise: 0.5,
  apart: ["site"],
};

const NEIGHBOURS: RelationPrior = {
  label: "two organisations at one address",
  shares: { ...PLACE, title: 0.005, phone: 0.05, email: 0.02, identifier: 0.005 },
  otherwise: 0.05,
  apart: ["title", "phone", "email", "identifier"],
};

const VARIANTS: RelationPrior = {
  label: "two similar things",
  shares: { title: 0.9, text: 0.9, modelCode: 0.9, identifier: 0.01 },
  otherwise: 0.4,
  apart: ["identifier"],
  similar: ["title", "text", "orgName", "personName"],
};

const MODELS: RelationPrior = {
  label: "two models of one range",
  shares: { title: 0.95, text: 0.95, modelCode: 0.95, identifier: 0.01 },
  otherwise: 0.5,
  apart: ["identifier", "modelCode"],
};

const SIBLINGS: RelationPrior = {
  label: "two works of one maker",
  shares: { title: 0.1, modelCode: 0.01, identifier: 0.01, number: 0.4 },
  otherwise: 0.8,
  apart: ["identifier"],
  similar: ["title"],
};

const EDITIONS: RelationPrior = {
  label: "two editions of one title",
  shares: { title: 0.95, year: 0.01, date: 0.01, identifier: 0.01 },
  otherwise: 0.7,
  apart: ["title", "year", "date", "identifier"],
};

/** By role, the most matches that may disagree in what tells a relation apart, or "same" could become the relation. */
export const MOST_DISAGREEING: Partial<Record<Role, number>> = {
  givenName: 0.25,
  date: 0.25,
  site: 0.03,
  year: 0.05,
  modelCode: 0.06,
  title: 0.03,
};

/** The role of each comparison. */
export function rolesOf({ subject, comparisons, title }: Layout): Role[] {
  const site =
    subject === "organisation"
      ? comparisons.findIndex(({ kind }) => kind !== "region" && ADDRESS_KINDS.some((part) => part === kind))
      : -1;
  return comparisons.map(({ kind, isYear }, index) => {
    if (index === title) return "title";
    if (isYear && subject === "thing") return "year";
    return index === site ? "site" : kind;
  });
}

/** The relations that can be told from a match with the fields at hand. */
export function relationsOf(layout: Layout): RelationPrior[] {
  const roles = rolesOf(layout);
  const has = (...wanted: Role[]): boolean => roles.some((role) => wanted.includes(role));
  const possible: Record<Layout["subject"], [RelationPrior, boolean][]> = {
    person: [
      [HOUSEHOLD, has("givenName", "date")],
      [COLLEAGUES, has("orgName")],
    ],
    organisation: [
      [BRANCHES, has("title") && has("site")],
      [NEIGHBOURS, has("title") && has("site")],
    ],
    thing: [
      [VARIANTS, has("title")],
      [MODELS, has("modelCode")],
      [EDITIONS, has("title") && has("year", "date")],
      [SIBLINGS, has("title") && has("text", "personName", "orgName")],
    ],
  };
  return possible[layout.subject].filter(([, applies]) => applies).map(([relation]) => relation);
}
