import { expect, test } from "vitest";
import { loadPipeline } from "../../src/index.js";
import { failure, makeProject } from "../support/project.js";

const load = (content) => loadPipeline(makeProject({ "p.yaml": content }).path("p.yaml"));
const withSource = (...lines) => ["sources:", "  a:", ...lines.map((line) => `    ${line}`), ""].join("\n");
const CLEAN = withSource("file: Köln.csv");

test.each([
  ["old Mac line ends", CLEAN.replaceAll("\n", "\r")],
  ["a byte order mark", `\ufeff${CLEAN}`],
  ["UTF-16, as PowerShell writes it", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
])("a pipeline file may have %s", async (_, content) => {
  expect((await load(content)).sources).toEqual({ a: { file: "Köln.csv" } });
});

test("words that YAML would take for no value stay words", async () => {
  const { sources } = await load(
    withSource("file: a.csv", "columns:", "  NULL: { nulls: [NULL, null, ~, FALSE, -1] }"),
  );
  expect(sources.a.columns).toEqual({ NULL: { nulls: ["NULL", "null", "~", "FALSE", -1] } });
});

test.each([
  [withSource("file: a.csv", "add: { net: round(gross, 2) }"), /line 4: .*holds a comma/],
  [withSource("file: *.csv"), /line 3: .*Put quotes/],
  [withSource("file: a.csv", "delimiter: ,"), /line 4: .*Put quotes/],
  [withSource("file: a.csv", "where: !closed and open"), /line 4: .*Put quotes/],
  [withSource('file: "C:\\Users\\a.csv"'), /line 3: .*single quotes/],
  [`name:\u00a0x\n${CLEAN}`, /line 1: .*no-break space/],
  [`\`\`\`yaml\n${CLEAN}\`\`\``, /line 1: .*backticks/],
])("%j is refused with its cause", async (content, cause) => {
  expect(await failure(load(content))).toMatchObject({ code: "usage", message: expect.stringMatching(cause) });
});
