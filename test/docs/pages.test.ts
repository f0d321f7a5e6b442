import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { parsePipelineYaml } from "../../src/core/pipeline/parse-yaml.js";
import { codeBlocks, ROOT } from "./support.js";

const manual = readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []));
const pages = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...manual];
const read = (page) => readFileSync(join(ROOT, page), "utf8");

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("every link in %s leads somewhere", (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README lists every page", () => {
  expect(manual.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("every pipeline in the docs meets the schema", () => {
  const blocks = pages.flatMap((page) =>
    codeBlocks(page, "yaml").map((text) => ({ page, text, keys: Object.keys(parse(text)) })),
  );
  const pipelines = blocks.filter(({ keys }) => keys.some((key) => ["sources", "steps", "outputs"].includes(key)));
  expect(pipelines.length).toBeGreaterThan(10);
  for (const { page, text, keys } of pipelines)
    parsePipelineYaml(keys.includes("sources") ? text : `${text}sources: {}`, page);
});
