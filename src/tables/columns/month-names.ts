/** English, German, French, Spanish, Italian, Portuguese and Dutch. */
const NAMES = [
  "january januar jänner janvier enero gennaio janeiro januari",
  "february februar février fevrier febrero febbraio fevereiro februari",
  "march märz mrz mars marzo março maart mrt",
  "april avril abril aprile",
  "may mai mayo maggio maio mei",
  "june juni juin junio giugno junho",
  "july juli juillet julio luglio julho",
  "august août aout agosto augustus",
  "september septembre septiembre settembre setembro",
  "october oktober octobre octubre ottobre outubro",
  "november novembre noviembre novembro",
  "december dezember décembre decembre diciembre dicembre dezembro",
];

/** Each name, and each start of three to five letters that only one month has, as in `,jan=01,janv=01`. */
function lookupText(): string {
  const months = new Map<string, Set<number>>();
  for (const [at, names] of NAMES.entries()) {
    for (const name of names
      .split(" ")
      .flatMap((whole) => [whole.slice(0, 3), whole.slice(0, 4), whole.slice(0, 5), whole])) {
      months.set(name, (months.get(name) ?? new Set<number>()).add(at + 1));
    }
  }
  return [...months]
    .map(([name, [month, other]]) => (other ? "" : `,${name}=${String(month).padStart(2, "0")}`))
    .join("");
}

/** SQL for a month's two digits from its name, or null. */
export function monthOfName(name: string): string {
  const lookup = `'${lookupText()}'`;
  return `substr(${lookup}, nullif(instr(${lookup}, ',' || lower(${name}) || '='), 0) + length(${name}) + 2, 2)`;
}
