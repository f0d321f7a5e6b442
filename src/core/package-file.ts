import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The absolute path of a file that ships with the package, the same from the source and from any bundle. */
export function packageFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("onefold/package.json")), path);
}
