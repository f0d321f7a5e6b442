import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { OnefoldError } from "../../core/errors.js";
import type { Pipeline } from "../../core/pipeline/schema.js";
import { DEFAULT_PIPELINE_FILE, loadPipeline } from "../load-pipeline.js";
import type { RunOptions } from "../run.js";
import { customerFiles } from "./customer-files.js";
import { DEMO_HEADING, PRODUCTS_PIPELINE, RETAILER_PIPELINE } from "./pipelines.js";
import { withProductApi } from "./product-api.js";
import { Random } from "./random.js";
import { makeProducts, salesFiles, staffFiles } from "./sales-files.js";

const SEED = 7;
const PRODUCTS_FILE = "products.yaml";

/** Writes the files that are not there. An earlier demo keeps the user's edits, and nobody else's file is touched. */
function writeProject(folder: string, files: Record<string, string>): void {
  const pipeline = join(folder, DEFAULT_PIPELINE_FILE);
  const isDemo = existsSync(pipeline) && readFileSync(pipeline, "utf8").startsWith(DEMO_HEADING);
  const inTheWay = [...Object.keys(files), "data/products.csv", "out"].find((name) => existsSync(join(folder, name)));
  if (inTheWay && !isDemo) {
    throw new OnefoldError("usage", `${join(folder, inTheWay)} already exists. Give the demo a folder of its own.`);
  }
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path)) writeFileSync(path, text);
  }
}

/** Writes the sample project into `folder`, and gives each of its two pipelines to `runPipeline` in turn. */
export async function demo<T>(
  folder: string,
  runPipeline: (pipeline: Pipeline, options: RunOptions) => Promise<T>,
): Promise<T> {
  const random = new Random(SEED);
  const products = makeProducts(random);
  const customers = customerFiles(random);
  writeProject(folder, {
    [DEFAULT_PIPELINE_FILE]: RETAILER_PIPELINE,
    [PRODUCTS_FILE]: PRODUCTS_PIPELINE,
    ...customers.files,
    ...salesFiles(products, customers.shopAccounts, random),
    ...staffFiles(random),
  });
  await withProductApi(products, async (url) =>
    runPipeline(await loadPipeline(join(folder, PRODUCTS_FILE)), { env: { PRODUCT_API: url } }),
  );
  return runPipeline(await loadPipeline(join(folder, DEFAULT_PIPELINE_FILE)), {});
}
