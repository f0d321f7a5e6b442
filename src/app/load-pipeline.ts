import { readFile } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { OnefoldError } from "../core/errors.js";
import { escapeTemplate } from "../core/pipeline/interpolate.js";
import { parsePipelineYaml } from "../core/pipeline/parse-yaml.js";
import type { Pipeline } from "../core/pipeline/schema.js";

import { encodingOf, strictDecoder } from "../sources/file/decoder.js";

export const DEFAULT_PIPELINE_FILE = "onefold.yaml";

async function readText(file: string): Promise<string> {
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "ENOENT" ? "does not exist" : `cannot be read (${error.code})`;
    throw new OnefoldError(
      "usage",
      `The pipeline file ${file} ${cause}. Name another, or write one with onefold init.`,
    );
  });
  const decode = await strictDecoder(encodingOf(bytes));
  const text = decode(bytes);
  if (text === undefined || decode() === undefined || text.includes("\0")) {
    throw new OnefoldError("usage", `${file} is not UTF-8 text. Save it as UTF-8.`);
  }
  return text;
}

/** Reads and checks a pipeline file. The result has its `name`, `folder` and `state` filled in. */
export async function loadPipeline(file: string = DEFAULT_PIPELINE_FILE): Promise<Pipeline> {
  const pipeline = parsePipelineYaml(await readText(file), file);
  const name = pipeline.name ?? basename(file, extname(file));
  return {
    ...pipeline,
    name,
    folder: resolve(escapeTemplate(resolve(dirname(file))), pipeline.folder ?? "."),
    state: pipeline.state ?? join(".onefold", name.replace(/[\\/:*?"<>|]|^\./g, "_")),
  };
}
