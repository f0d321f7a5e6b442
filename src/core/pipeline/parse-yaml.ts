import { isMap, isNode, isPair, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from "yaml";
import { OnefoldError } from "../errors.js";
import type { Pipeline } from "./schema.js";
import { type KeyPath, validatePipeline } from "./validate.js";

/** The offset of the deepest part of `path` that is written in the file. */
function offsetOf(root: Node | null, path: KeyPath): number {
  let node: unknown = root;
  let offset = 0;
  for (const step of path) {
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step));
      offset = (isNode(pair?.key) ? pair.key.range?.[0] : undefined) ?? offset;
      node = pair?.value;
    } else if (isSeq(node)) {
      node = node.items[Number(step)];
      offset = (isNode(node) ? node.range?.[0] : undefined) ?? offset;
    }
  }
  return offset;
}

/** What people write that YAML reads otherwise, by the look of the line. The line itself may hold a password. */
const LIKELY_CAUSES: readonly (readonly [RegExp, string])[] = [
  [/^\s*```/, "Remove the line of backticks"],
  [/^[^#"']*\u00a0/, "The line has a no-break space, as pasted text does. Type a plain space there"],
  [/\$\{|\{date\}/, "Put quotes around a value that holds ${NAME} or {date}"],
  [/"[^"]*\\/, "Write a path with / or in single quotes, as \\ is an escape in double ones"],
  [/[:,[-] +[*,%@`!&]|:.*: /, "Put quotes around a value that starts with a sign or holds a colon"],
];

function remedyFor(line: string): string {
  const cause = LIKELY_CAUSES.find(([look]) => look.test(line))?.[1];
  return cause ? ` ${cause}.` : "";
}

/** Reads a pipeline's text. `file` is how messages name it. */
export function parsePipelineYaml(written: string, file: string): Pipeline {
  const text = written.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const lineAt = (offset: number): string => `${file}, line ${lineCounter.linePos(offset).line}: `;
  const refuse = (offset: number, fault: string): never => {
    const line = text.split("\n")[lineCounter.linePos(offset).line - 1] ?? "";
    throw new OnefoldError("usage", `${lineAt(offset)}${fault}.${remedyFor(line)}`);
  };

  // A tag that is not known is only a warning to the parser, which then drops the start of a value such as `!x y`.
  const [error] = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
  if (error) refuse(error.pos[0], error.message);

  visit(document, {
    Alias(_key, node): void {
      if (!node.resolve(document))
        refuse(node.range?.[0] ?? 0, "A value that starts with * refers to an anchor, and there is no such one");
    },
    Map(_key, node): void {
      const bare = node.flow ? node.items.find(({ value }) => value === null)?.key : undefined;
      if (isNode(bare))
        refuse(
          bare.range?.[0] ?? 0,
          "A key has no value. Between { and }, put quotes around a value that holds a comma",
        );
    },
    Scalar(key, node, ancestors): void {
      // As numbers, 01234 and 9007199254740993 would lose digits, so they stay as written.
      const losesDigits = typeof node.value === "number" && node.source !== String(node.value);
      // So do a column called NULL or TRUE, and those words under nulls.
      const isWord = key === "key" || (isSeq(ancestors.at(-1)) && isUnder("nulls", ancestors));
      // And an allowed value such as True, which text must match letter for letter.
      const isAllowed =
        typeof node.value === "boolean" && node.source !== String(node.value) && isUnder("contract", ancestors);
      if (
        losesDigits ||
        isAllowed ||
        (isWord && node.source && (node.value === null || typeof node.value === "boolean"))
      )
        node.value = node.source;
    },
  });
  return validatePipeline(document.toJS(), (path) => lineAt(offsetOf(document.contents, path)));
}

function isUnder(key: string, ancestors: readonly unknown[]): boolean {
  return ancestors.some((node) => isPair(node) && isScalar(node.key) && node.key.value === key);
}
