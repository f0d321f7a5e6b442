export interface Token {
  readonly kind: "word" | "quoted" | "other";
  /** In lower case, without quotes. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const COMMENT = /--.*|\/\*[\s\S]*?\*\//;
const TEXT = /[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|\$(?<tag>\w*)\$[\s\S]*?\$\k<tag>\$/;
const NAME = /"(?<doubleQuoted>(?:[^"]|"")*)"|`(?<backQuoted>[^`]*)`|(?<word>[\p{L}_][\p{L}\p{N}_]*)/u;
const OTHER = /\d+|->>?|<[=><]|>[=>]|!=|=>|::|\|\||\S/;
const TOKEN = new RegExp([COMMENT, TEXT, NAME, OTHER].map(({ source }) => source).join("|"), "gu");

export const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

export function tokenize(sql: string): Token[] {
  return [...sql.matchAll(TOKEN)].flatMap((match): Token[] => {
    const [all] = match;
    const { doubleQuoted, backQuoted, word } = match.groups ?? {};
    if (all.startsWith("--") || all.startsWith("/*")) return [];
    const place = { start: match.index, end: match.index + all.length };
    const name = doubleQuoted?.replaceAll('""', '"') ?? backQuoted;
    if (name !== undefined) return [{ kind: "quoted", text: name.toLowerCase(), ...place }];
    return [{ kind: word ? "word" : "other", text: all.toLowerCase(), ...place }];
  });
}

export const isName = (token: Token | undefined): token is Token => token !== undefined && token.kind !== "other";
export const syntaxOf = (token: Token | undefined): string => (token && token.kind !== "quoted" ? token.text : "");
