import { packageFile } from "../../src/core/package-file.js";
import type { Contender } from "./measure.js";

/** A peer's script as a contender, or none where `PEERS_PYTHON` names no Python that has the peers. */
export function peer(name: string, script: string, ...args: string[]): Contender[] {
  const python = process.env.PEERS_PYTHON;
  if (python) return [{ name, command: [python, packageFile(`bench/peers/${script}`), ...args] }];
  console.error(`Leaving out ${name}: set PEERS_PYTHON to a Python that has it.`);
  return [];
}

/** The sizes named on the command line, such as `100k` or `10M`, or else the usual ones. */
export function sizesOr(...usual: number[]): number[] {
  const named = process.argv.slice(2).map((word) => Number(word.replace(/k$/i, "e3").replace(/m$/i, "e6")));
  return named.length > 0 ? named : usual;
}
