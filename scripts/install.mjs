// Installs the dependencies on a fresh clone, so that `npm start` and `npm test` each work alone.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) execSync("npm ci --include=dev --ignore-scripts", { stdio: "inherit" });
