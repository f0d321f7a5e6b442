import { isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from "yaml";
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

/** Reads a pipeline's text. `file` is how messages name it. */
export function parsePipelineYaml(text: string, file: string): Pipeline {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const lineAt = (offset: number): string => `${file}, line ${lineCounter.linePos(offset).line}: `;

  const [error] = document.errors;
  if (error) {
    const line = text.split("\n")[lineCounter.linePos(error.pos[0]).line - 1] ?? "";
    const remedy = /\$\{|\{date\}/.test(line) ? ". Put quotes around a value that holds ${NAME} or {date}" : "";
    throw new OnefoldError("usage", `${lineAt(error.pos[0])}${error.message}${remedy}.`);
  }

  // As numbers, 01234 and 9007199254740993 would lose digits, so they stay as written.
  visit(document, {
    Scalar(_key, node): void {
      if (typeof node.value === "number" && node.source !== String(node.value)) node.value = node.source;
    },
  });
  return validatePipeline(document.toJS(), (path) => lineAt(offsetOf(document.contents, path)));
}
