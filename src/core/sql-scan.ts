/** Finds names in users' SQL without parsing it, so that it works in every engine's dialect. */

import { isName, syntaxOf, type Token, tokenize, words } from "./sql-tokens.js";

export interface TableReference {
  /** In lower case, such as `customers.members`. */
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly hasAlias: boolean;
}

const BEFORE_TABLE = words("from join pivot unpivot");
const ENDS_FROM = words("select where group having order limit offset window qualify union intersect except");
const JOIN_WORDS = words("join left right full inner cross natural semi anti asof positional on using tablesample");
/** Functions whose brackets hold a FROM that names no table, as in `extract(year FROM paid)`. */
const TAKES_FROM = words("extract substring trim overlay");

function referenceAt(tokens: readonly Token[], at: number): TableReference {
  const last = syntaxOf(tokens[at + 1]) === "." && isName(tokens[at + 2]) ? at + 2 : at;
  const next = syntaxOf(tokens[last + 1]);
  return {
    name: last === at ? tokens[at].text : `${tokens[at].text}.${tokens[last].text}`,
    start: tokens[at].start,
    end: tokens[last].end,
    hasAlias: isName(tokens[last + 1]) && ![BEFORE_TABLE, ENDS_FROM, JOIN_WORDS].some((list) => list.has(next)),
  };
}

/** The whole query, or what one pair of brackets holds. */
interface Scope {
  /** The word before its opening bracket. */
  readonly opener: string;
  inFrom: boolean;
  /** Set while its WITH clause lasts. */
  with?: "plain" | "recursive";
  /** The name whose query is being read, which can still mean a table inside that query. */
  defining?: string;
  readonly defined: Set<string>;
}

const OPENING = words("( [ {");
const CLOSING = words(") ] }");
const STARTS_QUERY = words("select from values pivot unpivot");
const BEFORE_DEFINITION = words("as materialized");

/** Follows a WITH clause, and returns whether the token is a part of one. */
function readWith(scope: Scope, token: Token, before: string): boolean {
  const syntax = syntaxOf(token);
  if (syntax === "with" && (before === "" || before === "(")) scope.with = "plain";
  else if (!scope.with || STARTS_QUERY.has(syntax)) scope.with = undefined;
  else if (syntax === "recursive") scope.with = "recursive";
  else if (["with", "recursive", ","].includes(before)) {
    scope.defining = token.text;
    if (scope.with === "recursive") scope.defined.add(token.text);
  }
  return scope.with !== undefined;
}

/** Every place where the SQL reads a table by name, leaving out the names that its own WITH defines. */
export function tableReferences(sql: string): TableReference[] {
  const tokens = tokenize(sql);
  const found: TableReference[] = [];
  const scopes: Scope[] = [{ inFrom: false, opener: "", defined: new Set() }];
  let expectsTable = false;
  tokens.forEach((token, at) => {
    const scope = scopes[scopes.length - 1];
    const [before, syntax, after] = [syntaxOf(tokens[at - 1]), syntaxOf(token), syntaxOf(tokens[at + 1])];
    if (OPENING.has(syntax)) {
      scopes.push({ inFrom: expectsTable, opener: before, defined: new Set(scope.defined) });
    } else if (CLOSING.has(syntax)) {
      if (scopes.length > 1) scopes.pop();
      const outer = scopes[scopes.length - 1];
      if (outer.defining && BEFORE_DEFINITION.has(scope.opener)) outer.defined.add(outer.defining);
      expectsTable = false;
    } else if (readWith(scope, token, before) || ENDS_FROM.has(syntax)) {
      scope.inFrom = expectsTable = false;
    } else if (BEFORE_TABLE.has(syntax)) {
      const comparing = before === "distinct" && syntax === "from";
      expectsTable = !comparing && !TAKES_FROM.has(scope.opener) && !(after === "(" && syntax.endsWith("pivot"));
      scope.inFrom ||= expectsTable;
    } else {
      const isDefined = scope.defined.has(token.text) && after !== ".";
      if (expectsTable && isName(token) && after !== "(" && !isDefined) found.push(referenceAt(tokens, at));
      expectsTable = syntax === "," && scope.inFrom;
    }
  });
  return found;
}

/** Every name in the SQL, in lower case. */
export function namesIn(sql: string): Set<string> {
  return new Set(tokenize(sql).flatMap((token) => (isName(token) ? [token.text] : [])));
}

/** For each select item that ends in a name, the names that it uses: `sum(a * b) AS total` gives total: sum, a, b. */
export function namesByAlias(sql: string): Map<string, string[]> {
  const uses = new Map<string, string[]>();
  const items: (Token[] | undefined)[] = [undefined];
  const finishItem = (): void => {
    const item = items[items.length - 1] ?? [];
    const alias = item[item.length - 1];
    const used = (item.length > 1 ? item.slice(0, -1) : item).filter(isName).map(({ text }) => text);
    if (isName(alias) && syntaxOf(item[item.length - 2]) !== "." && item.length > 1) {
      uses.set(alias.text, [...(uses.get(alias.text) ?? []), ...used]);
    }
  };
  for (const token of tokenize(sql)) {
    const syntax = syntaxOf(token);
    const inList = items[items.length - 1] !== undefined;
    if (syntax === ")" && items.length > 1) {
      finishItem();
      items.pop();
    } else if (syntax === "select" || (inList && (syntax === "," || syntax === "from"))) {
      finishItem();
      items[items.length - 1] = syntax === "from" ? undefined : [];
      continue;
    }
    for (const item of items) item?.push(token);
    if (syntax === "(") items.push(undefined);
  }
  finishItem();
  return uses;
}
