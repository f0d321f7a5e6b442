import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join, sep } from "node:path";
import type { Handler } from "hono";
import { getMimeType } from "hono/utils/mime";
import { OnefoldError } from "../core/errors.js";
import { Refusal } from "./refusal.js";

const PAGE = "/index.html";

/** Serves the built pages from memory, so no request ever becomes a path on disk. They hold no data. */
export function webApp(folder: string): Handler {
  if (!existsSync(join(folder, PAGE))) {
    throw new OnefoldError("io", `The dashboard's pages are missing from ${folder}. Build them with npm run build.`);
  }
  const files = new Map(
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [`/${name.replaceAll(sep, "/")}`, new Uint8Array(readFileSync(join(folder, name)))]),
  );
  return (context) => {
    // Every address but a file's is a page, which the app tells apart in the browser.
    const isAsset = context.req.path.startsWith("/assets/");
    const path = isAsset || files.has(context.req.path) ? context.req.path : PAGE;
    const bytes = files.get(path);
    if (!bytes) throw new Refusal("notFound", "There is no such file.");
    return context.body(bytes, 200, {
      "Content-Type": getMimeType(extname(path)) ?? "application/octet-stream",
      // An asset's name holds a hash of its content.
      "Cache-Control": isAsset ? "max-age=31536000, immutable" : "no-store",
    });
  };
}
