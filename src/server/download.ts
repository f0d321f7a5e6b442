import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import { finished } from "node:stream";
import { ReadableStream as WebStream } from "node:stream/web";
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { makeScratch, removeScratch } from "../store/leftovers.js";

/** Replies with the CSV file that `write` makes. The file lies in a private folder, and only until the reply ends. */
export async function download(
  context: Context,
  name: string,
  write: (file: string) => Promise<unknown>,
): Promise<Response> {
  const folder = makeScratch();
  const file = join(folder, "table.csv");
  try {
    await write(file);
  } catch (error) {
    removeScratch(folder);
    throw error;
  }
  const headers = {
    "Content-Type": "text/csv; charset=utf-8",
    "Content-Length": String(statSync(file).size),
    "Content-Disposition": `attachment; filename="${name.replace(/[^\w.]/g, "_")}.csv"`,
  };
  const bytes = createReadStream(file);
  finished(bytes, () => removeScratch(folder));
  // A reader may never take the body: it can leave early, or ask with HEAD.
  finished((context.env as HttpBindings).outgoing, () => bytes.destroy());
  return context.body(WebStream.from(bytes) as ReadableStream, 200, headers);
}
