import { pastLimit } from "../../core/limits.js";
import { quoted } from "../../core/words.js";
import type { RecordStage } from "./record-stage.js";
import { CLOSE_ARRAY, Excess, Malformed, OPEN_ARRAY, OPEN_OBJECT } from "./syntax.js";

function stageItem(stage: RecordStage, start: number, name: string): number {
  const { scanner } = stage;
  const end = scanner.bytes[start] === OPEN_OBJECT ? scanner.record(start) : scanner.loneValue(start, name);
  stage.accept(end - start);
  return scanner.space(end);
}

/**
 * Stages the items of one cell's JSON array. An item that is not an object goes in the column `name`, and a cell that
 * is not an array is its own one item. Text that is not JSON is a reject.
 */
export function stageItems(stage: RecordStage, text: string, name: string): void {
  const { scanner } = stage;
  const size = scanner.load(text);
  const start = scanner.space(0);
  if (start === size || text === "null") return;
  try {
    // Checked whole first, so that a cell gives all its items or none.
    const end = scanner.space(scanner.value(start, 0));
    if (end < size) throw new Malformed(end, "nothing more");
    if (scanner.bytes[start] !== OPEN_ARRAY) return void stageItem(stage, start, name);
    let at = scanner.space(start + 1);
    while (scanner.bytes[at] !== CLOSE_ARRAY) {
      at = stageItem(stage, stage.row === 0 ? at : scanner.comma(at, CLOSE_ARRAY), name);
    }
  } catch (error) {
    if (error instanceof Excess) throw pastLimit(error.limit, `An item of ${name}`, "Leave such rows out with where.");
    if (!(error instanceof Malformed)) throw error;
    stage.reject(`${name} is not a JSON array: ${quoted(text)}.`, { [name]: text });
  }
}
