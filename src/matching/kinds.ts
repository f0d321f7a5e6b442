import type { FieldKind } from "../core/field-kinds.js";
import { CODE_SCALE, EMAIL_SCALE, gradeCode, gradeEmail, gradeLabel, LABEL_SCALE } from "./compare/code.js";
import { MODEL_CODE_SCALE } from "./compare/model-code.js";
import { gradeGivenName, gradeName, NAME_SCALE } from "./compare/name.js";
import { DATE_SCALE, gradeDate, gradeNumber, NUMBER_SCALE } from "./compare/number.js";
import type { Grader, Scale } from "./compare/scale.js";
import { gradeStreet, STREET_SCALE } from "./compare/street.js";
import { TEXT_SCALE } from "./compare/text.js";
import { email, identifier, number, postcode } from "./normalize/codes.js";
import { date } from "./normalize/date.js";
import type { Normalizer } from "./normalize/normalizer.js";
import { phone } from "./normalize/phone.js";

import { city, namePart, organisation, personName, region, street, text } from "./normalize/words.js";

/** The kinds of field, and the model codes that are found in text. */
export type ComparedKind = FieldKind | "modelCode";

export interface Kind {
  readonly normalizer: (context: { readonly country?: string; readonly dayFirst: boolean }) => Normalizer;
  readonly scale: Scale;
  /** Absent for text and model codes, which are graded by how rare their terms are. */
  readonly grade?: Grader;
  /** The chance that two unrelated records share a value, until the data says otherwise. */
  readonly chance: number;
  /** A `unique` value belongs to one entity or household; a `broad` one is shared by many and says little alone. */
  readonly reach: "unique" | "narrow" | "broad";
  /** Other scripts stay as they are instead of being spelt in ASCII. */
  readonly keepsScript?: boolean;
  /** Under similarity scoring, scores 1 or 0. */
  readonly allOrNothing?: boolean;
}

/** How each kind of field is normalised and compared. */
export const KINDS: Readonly<Record<ComparedKind, Kind>> = {
  givenName: {
    normalizer: () => namePart,
    scale: NAME_SCALE,
    grade: gradeGivenName,
    chance: 4e-3,
    reach: "narrow",
  },
  familyName: { normalizer: () => namePart, scale: NAME_SCALE, grade: gradeName, chance: 1e-3, reach: "narrow" },
  personName: { normalizer: () => personName, scale: TEXT_SCALE, chance: 1e-4, reach: "narrow" },
  orgName: {
    normalizer: () => organisation,
    scale: TEXT_SCALE,
    chance: 2e-5,
    reach: "narrow",
  },
  email: {
    normalizer: () => email,
    scale: EMAIL_SCALE,
    grade: gradeEmail,
    chance: 1e-6,
    reach: "unique",
    keepsScript: true,
  },
  phone: {
    normalizer: ({ country }) => phone(country),
    scale: CODE_SCALE,
    grade: gradeCode,
    chance: 1e-6,
    reach: "unique",
    allOrNothing: true,
  },
  date: {
    normalizer: ({ dayFirst }) => date(dayFirst),
    scale: DATE_SCALE,
    grade: gradeDate,
    chance: 1e-4,
    reach: "narrow",
    allOrNothing: true,
  },
  address: {
    normalizer: () => street,
    scale: STREET_SCALE,
    grade: gradeStreet,
    chance: 1e-5,
    reach: "narrow",
  },
  city: { normalizer: () => city, scale: LABEL_SCALE, grade: gradeLabel, chance: 0.03, reach: "broad" },
  region: {
    normalizer: () => region,
    scale: LABEL_SCALE,
    grade: gradeLabel,
    chance: 0.15,
    reach: "broad",
  },
  postcode: { normalizer: () => postcode, scale: CODE_SCALE, grade: gradeCode, chance: 3e-3, reach: "narrow" },
  identifier: {
    normalizer: () => identifier,
    scale: CODE_SCALE,
    grade: gradeCode,
    chance: 1e-6,
    reach: "unique",
    keepsScript: true,
    allOrNothing: true,
  },
  category: { normalizer: () => text, scale: LABEL_SCALE, grade: gradeLabel, chance: 0.25, reach: "broad" },
  text: { normalizer: () => text, scale: TEXT_SCALE, chance: 2e-5, reach: "narrow" },
  modelCode: { normalizer: () => text, scale: MODEL_CODE_SCALE, chance: 2e-5, reach: "narrow" },
  number: { normalizer: () => number, scale: NUMBER_SCALE, grade: gradeNumber, chance: 0.03, reach: "broad" },
};
