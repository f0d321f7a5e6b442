import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { codeBlocks } from "./support.js";

const PAGE = "docs/getting-started.md";

test("the walk through the demo works as written, and prints what the page shows", async () => {
  const project = makeProject();
  const demo = await project.cli(["demo", "."]);
  expect(demo.status, demo.stderr).toBe(0);
  let said = demo.stderr;
  project.save({ "enrich.yaml": codeBlocks(PAGE, "yaml")[0] });
  const commands = codeBlocks(PAGE, "sh")
    .flatMap((block) => block.split("\n"))
    .flatMap((line) => /^onefold (?!demo|ui)([^#]*)/.exec(line)?.[1].trim() ?? []);
  expect(commands.length).toBeGreaterThan(8);
  for (const command of commands) {
    const { status, stdout, stderr } = await project.cli(command.split(" "));
    expect(status, `${command}\n${stderr}`).toBe(0);
    said += stdout + stderr;
  }
  for (const line of codeBlocks(PAGE, "text").flatMap((block) => block.trim().split("\n")))
    expect(said).toContain(line);
});
