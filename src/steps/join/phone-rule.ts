import { OnefoldError } from "../../core/errors.js";
import type { Dialect } from "../../engines/engine.js";

interface Dialling {
  readonly countryCode: string;
  /** A regular expression for what is dialled before a foreign number. */
  readonly exitCode: string;
  /** What is dialled before a national number, such as 0. */
  readonly trunkCode: string;
}

const ANYWHERE: Dialling = { countryCode: "", exitCode: "00", trunkCode: "" };

async function diallingIn(country: string): Promise<Dialling> {
  const { getCountryCallingCode, isSupportedCountry, Metadata } = await import("libphonenumber-js/min");
  const code = country.toUpperCase();
  if (!isSupportedCountry(code))
    throw new OnefoldError("usage", `country ${country} is not known. Use a code such as GB.`);
  const metadata = new Metadata();
  metadata.selectNumberingPlan(code);
  const plan = metadata.numberingPlan as unknown as { IDDPrefix(): string; nationalPrefix(): string | undefined };
  return {
    countryCode: getCountryCallingCode(code),
    exitCode: plan.IDDPrefix(),
    trunkCode: plan.nationalPrefix() || "",
  };
}

/** Reads a phone number as its digits, and a national one of `country` as its international form. */
export async function phoneRule(country?: string): Promise<{ read(text: string, dialect: Dialect): string }> {
  const { countryCode, exitCode, trunkCode } = country ? await diallingIn(country) : ANYWHERE;
  return {
    read(text, dialect) {
      const dialled = dialect.replaceAll(text, "\\(0\\)|[^\\d+]", "");
      const international = dialect.extract(dialled, `^(?:\\+|${exitCode})(\\d{7,})$`, 1);
      const national = dialect.extract(dialled, `^(?:${trunkCode})?(\\d{6,})$`, 1);
      return `coalesce(${international}, ${dialect.literal(countryCode)} || ${national})`;
    },
  };
}
