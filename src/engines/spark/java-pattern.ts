/** `.` stops only at a line feed, and `(?i)` covers every script. */
const FLAGS = "(?du)";

const POSIX_NAMES: Readonly<Record<string, string>> = { ascii: "ASCII", xdigit: "XDigit" };

const ESCAPE = String.raw`\\Q.*?(?:\\E|$)|\\[pP]\{\^?\w+\}|\\.`;
const IN_CLASS = new RegExp(String.raw`${ESCAPE}|\[:\^?\w+:\]|[[\]&]`, "gs");
const IN_PATTERN = new RegExp(
  String.raw`${ESCAPE}|\[\^?\]?(?:\\.|\[:\^?\w+:\]|[^\]])*\]|\(\?P?<\w+>|\{(?!\d+(?:,\d*)?\})|\$`,
  "gs",
);

/** Java puts `Is` before a script's name, and has no `^` inside the braces. */
function escapeOf(token: string): string {
  const [, letter, not, name] = /^\\([pP])\{(\^?)(\w+)\}$/.exec(token) ?? [];
  if (!name) return token;
  return `\\${(letter === "P") === (not === "^") ? "p" : "P"}{Is${name}}`;
}

function classMember(token: string): string {
  if (token.startsWith("\\")) return escapeOf(token);
  const [, not, name] = /^\[:(\^?)(\w+):\]$/.exec(token) ?? [];
  if (!name) return `\\${token}`;
  if (name === "word") return not ? "\\W" : "\\w";
  return `\\${not ? "P" : "p"}{${POSIX_NAMES[name] ?? name[0].toUpperCase() + name.slice(1)}}`;
}

/** A pattern in RE2's syntax, which pipelines use, as Java must have it to match the same text. */
export function javaPattern(pattern: string): string {
  const isMultiline = /\(\?[a-z]*m[a-z]*[:)]/i.test(pattern);
  const translated = pattern.replace(IN_PATTERN, (token) => {
    // Java's `$` also matches before a last line feed.
    if (token === "$") return isMultiline ? token : "\\z";
    if (token === "{") return "\\{";
    if (token.startsWith("(")) return "(";
    return token.startsWith("[") ? `[${token.slice(1, -1).replace(IN_CLASS, classMember)}]` : escapeOf(token);
  });
  return FLAGS + translated;
}
