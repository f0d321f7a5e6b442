import { OnefoldError } from "../errors.js";
import { isSecretName, type Secrets } from "../secrets.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Substitutions {
  readonly env: Environment;
  readonly secrets: Secrets;
  /** Called only when the pipeline uses `{date}`. */
  readonly date: () => string;
}

/** Settings that reach another system. Whatever the environment gives them counts as a secret. */
const CONNECTION_KEYS = new Set(["url", "params", "body", "headers", "auth", "webhook", "apiKey"]);

/** The maps that hold them. Elsewhere, `url` or `auth` is only a column's name. */
const CONNECTION_MAPS = new Set(["http", "postgres", "alerts", "openLineage", "engine"]);

/** A day or a short word, such as a status or a database's name. In an address it is no secret unless named as one. */
const ORDINARY_VALUE = /^(\d{4}-\d\d-\d\d|[a-z]{1,12})$/;

/** Settings that name a part of a request or reply, and so are safe to show. */
const PLAIN_KEYS = new Set(["name", "in", "scope", "tokenUrl"]);

/** Keeps text that is not a template, such as a path from the command line, from being read as one. */
export function escapeTemplate(text: string): string {
  return text.replace(/\$\{\w+\}|\{date\}/g, (placeholder) => `$${placeholder}`);
}

/** Whether any text in these settings holds `{date}`. */
export function mentionsDate(settings: unknown): boolean {
  return /(?<!\$)\{date\}/.test(JSON.stringify(settings ?? null));
}

/** The keys along a setting's path that make it a part of a connection. */
function connectionKeys(path: readonly string[]): string[] {
  const [map, ...keys] = path.slice(["sources", "steps", "outputs"].includes(path[0]) ? 2 : 0);
  return CONNECTION_MAPS.has(map) ? keys.filter((key) => CONNECTION_KEYS.has(key)) : [];
}

function fill(text: string, path: readonly string[], { env, secrets, date }: Substitutions): string {
  const connection = connectionKeys(path);
  const filled = text.replace(/(\$?)(\$\{(\w+)\}|\{date\})/g, (_all, escaped, placeholder, variable) => {
    if (escaped) return placeholder;
    if (!variable) return date();
    const value = env[variable];
    if (value === undefined) {
      throw new OnefoldError("usage", `${path.join(".")} uses \${${variable}}, which is not set in the environment.`);
    }
    if (value === "" && placeholder === text && connection.length === 0) {
      // Such a setting would count as left out: an empty `where` keeps every row.
      throw new OnefoldError("usage", `${path.join(".")} is ${text}, which is empty in the environment.`);
    }
    const isOrdinary = ["url", "params"].includes(connection[0]) && ORDINARY_VALUE.test(value);
    if ((connection.length > 0 && !isOrdinary) || isSecretName(variable)) secrets.add(value);
    return value;
  });
  if (connection.length > 0) {
    const key = path[path.length - 1];
    secrets.addFromUrl(filled);
    if (isSecretName(key) || connection[0] === "auth") {
      if (!PLAIN_KEYS.has(key)) for (const part of [filled, filled.replace(/^\w+ /, "")]) secrets.add(part);
    }
  }
  return filled;
}

/** A copy of `value` with `${NAME}` and `{date}` filled in. A source's own `text` and `rows` are data, and stay. */
export function interpolate<T>(value: T, substitutions: Substitutions, path: readonly string[] = []): T {
  const isData = path.length === 3 && path[0] === "sources" && (path[2] === "text" || path[2] === "rows");
  if (isData || value === null) return value;
  if (typeof value === "string") return fill(value, path, substitutions) as T;
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item, at) => interpolate(item, substitutions, [...path, `${at}`])) as T;
  const entries = Object.entries(value).map(([key, item]) => [key, interpolate(item, substitutions, [...path, key])]);
  return Object.fromEntries(entries) as T;
}
