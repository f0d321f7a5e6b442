import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { Context } from "hono";
import { makeScratch, removeScratch } from "../store/leftovers.js";

/** Replies with the CSV file that `write` makes. The file lies in a private folder, and only until it is sent. */
export async function download(
  context: Context,
  name: string,
  write: (file: string) => Promise<unknown>,
): Promise<Response> {
  const folder = makeScratch();
  const file = join(folder, "table.csv");
  const remove = (): void => removeScratch(folder);
  try {
    await write(file);
    const headers = {
      "Content-Type": "text/csv; charset=utf-8",
      "Content-Length": String((await stat(file)).size),
      "Content-Disposition": `attachment; filename="${name.replace(/[^\w.]/g, "_")}.csv"`,
    };
    // The signal covers a reader that never takes the body: one that left early, or one that asked with HEAD.
    const signal = context.req.method === "HEAD" ? AbortSignal.abort() : context.req.raw.signal;
    const bytes = createReadStream(file, { signal }).on("close", remove);
    return context.body(Readable.toWeb(bytes) as ReadableStream, 200, headers);
  } catch (error) {
    remove();
    throw error;
  }
}
