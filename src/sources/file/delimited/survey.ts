import { readBytes } from "../read-bytes.js";
import { escapePattern, SPACES } from "./row-parser.js";

/** What one quick pass over a UTF-8 file's bytes tells. */
export interface Survey {
  /** Those of `SPACES` that the file may hold. No cell need be trimmed of the others. */
  readonly spaces: string;
  /** It has what DuckDB misreads without a word: it drops the quotes of `"a" "b"`, and keeps those of `,  "a"`. */
  readonly hasTreacherousQuotes: boolean;
}

/** Each piece is searched with this much of the one before, for a match that spans both. */
const SEAM = 256;

export async function surveyOf(path: string, delimiter: string): Promise<Survey> {
  const ends = `${escapePattern(delimiter)}\\r\\n`;
  const treacherous = new RegExp(`" +"[^${ends}]|[^${ends}]" +"|[${ends}] {2,}"`);
  const possible = [...SPACES];
  let absent = possible;
  let seam = "";
  for await (const bytes of readBytes({ path, name: path })) {
    // In UTF-8 each of these characters ends in the byte of its own code.
    absent = absent.filter((space) => !bytes.includes(space.charCodeAt(0)));
    const text = bytes.includes('"') ? bytes.toString("latin1") : "";
    if (treacherous.test(text) || treacherous.test(seam + bytes.toString("latin1", 0, SEAM))) {
      return { spaces: SPACES, hasTreacherousQuotes: true };
    }
    seam = bytes.toString("latin1", Math.max(0, bytes.length - SEAM));
  }
  return { spaces: possible.filter((space) => !absent.includes(space)).join(""), hasTreacherousQuotes: false };
}
