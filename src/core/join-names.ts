export const JOIN_KINDS = ["left", "inner", "right", "full", "semi", "anti"] as const;
export const KEY_RULES = ["digits", "number", "lower", "alphanumeric", "email", "phone"] as const;

export type KeyRuleName = (typeof KEY_RULES)[number];
