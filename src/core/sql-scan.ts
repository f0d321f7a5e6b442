/** Finds names in users' SQL without parsing it, so that it works in every engine's dialect. */

interface Token {
  readonly kind: "word" | "quoted" | "other";
  /** In lower case, without quotes. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export interface TableReference {
  /** In lower case, such as `customers.members`. */
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly hasAlias: boolean;
}

const TOKEN = /--.*|\/\*[\s\S]*?\*\/|'(?:[^']|'')*'|"((?:[^"]|"")*)"|`([^`]*)`|([\p{L}_][\p{L}\p{N}_]*)|\d+|\S/gu;

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));
const BEFORE_TABLE = words("from join pivot unpivot");
const ENDS_FROM = words("select where group having order limit offset window qualify union intersect except");
const JOIN_WORDS = words("join left right full inner cross natural semi anti asof positional on using tablesample");
/** Functions whose brackets hold a FROM that names no table, as in `extract(year FROM paid)`. */
const TAKES_FROM = words("extract substring trim overlay");

function tokenize(sql: string): Token[] {
  return [...sql.matchAll(TOKEN)].flatMap((match): Token[] => {
    const [all, doubleQuoted, backQuoted, word] = match;
    if (all.startsWith("--") || all.startsWith("/*")) return [];
    const place = { start: match.index, end: match.index + all.length };
    const name = doubleQuoted?.replaceAll('""', '"') ?? backQuoted;
    if (name !== undefined) return [{ kind: "quoted", text: name.toLowerCase(), ...place }];
    return [{ kind: word ? "word" : "other", text: all.toLowerCase(), ...place }];
  });
}

const isName = (token: Token | undefined): token is Token => token !== undefined && token.kind !== "other";
const syntaxOf = (token: Token | undefined): string => (token && token.kind !== "quoted" ? token.text : "");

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

/** Every place where the SQL reads a table by name, leaving out the names that its own WITH defines. */
export function tableReferences(sql: string): TableReference[] {
  const tokens = tokenize(sql);
  const found: TableReference[] = [];
  const defined = new Set<string>();
  const brackets: { inFrom: boolean; opener: string; defines?: string }[] = [{ inFrom: false, opener: "" }];
  let expectsTable = false;
  tokens.forEach((token, at) => {
    const scope = brackets[brackets.length - 1];
    const [before, syntax, after] = [syntaxOf(tokens[at - 1]), syntaxOf(token), syntaxOf(tokens[at + 1])];
    if (syntax === "(") {
      const defines = before === "as" ? tokens[at - 2]?.text : undefined;
      brackets.push({ inFrom: expectsTable, opener: before, defines });
    } else if (syntax === ")") {
      if (scope.defines) defined.add(scope.defines);
      if (brackets.length > 1) brackets.pop();
      expectsTable = false;
    } else if (BEFORE_TABLE.has(syntax)) {
      const comparing = before === "distinct" && syntax === "from";
      expectsTable = !comparing && !TAKES_FROM.has(scope.opener) && !(after === "(" && syntax.endsWith("pivot"));
      scope.inFrom ||= expectsTable;
    } else if (ENDS_FROM.has(syntax) || syntax === "with") {
      scope.inFrom = expectsTable = false;
    } else {
      if (expectsTable && isName(token) && after !== "(" && !defined.has(token.text))
        found.push(referenceAt(tokens, at));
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
