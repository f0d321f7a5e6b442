import { unescape as unescapeUrl } from "node:querystring";

/** Shorter values would blank out ordinary words and numbers in messages. */
const SHORTEST_SECRET = 4;

const SECRET_NAME =
  /auth(?!or(?!i[sz]))|token|secret|passw|pass(phrase|code|$)|pwd|key(?!word)|signature|credential|cookie|bearer|webhook|salt/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The values that must appear in no message, log or stored file. */
export class Secrets {
  readonly #spellings = new Set<string>();

  /** Also covers the spellings that a value takes in a URL, a form and JSON, as a server may echo any of them. */
  add(value: string): void {
    if (value.length < SHORTEST_SECRET) return;
    const inForm = new URLSearchParams({ v: value }).toString().slice("v=".length);
    const inJson = JSON.stringify(value).slice(1, -1);
    const spellings = [value, encodeURIComponent(value), inForm, inJson, inJson.replaceAll("/", "\\/")];
    for (const spelling of spellings) this.#spellings.add(spelling);
  }

  /** Adds the password of a URL, and each parameter whose name suggests a secret. */
  addFromUrl(url: string): void {
    const password = /^[^/]*\/\/[^:/]*:(.*)@/.exec(url)?.[1];
    if (password) for (const spelling of [password, unescapeUrl(password)]) this.add(spelling);
    for (const [, name, value] of url.matchAll(/[?&;]([^=&;]+)=([^&;#]+)/g)) if (isSecretName(name)) this.add(value);
  }

  redact(text: string): string {
    const longestFirst = [...this.#spellings].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((redacted, secret) => redacted.replaceAll(secret, "***"), text);
  }
}
