import { expect, test } from "vitest";
import { csv, makeProject } from "../support/project.js";
import { workbook } from "../support/workbook.js";

const run = (project, words) => project.cli(words.split(" "));

test("an encoding for every file is refused where it would garble one, and can name its file", async () => {
  const project = makeProject({
    "old.csv": Buffer.from(csv("id,town", "1,Köln"), "latin1"),
    "new.csv": csv("id,street", "1,Mühlenweg"),
    "plain.csv": csv("id,street", "1,Mill Lane"),
  });
  expect(await run(project, "join old.csv new.csv --key id --encoding windows-1252")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/new.csv is UTF-8.*--encoding FILE=/),
  });
  const named = await run(project, "join old.csv new.csv --key id --encoding old.csv=windows-1252");
  expect(named.stdout).toBe(csv("id,town,street", "1,Köln,Mühlenweg"));
  const harmless = await run(project, "join old.csv plain.csv --key id --encoding windows-1252");
  expect(harmless.stdout).toBe(csv("id,town,street", "1,Köln,Mill Lane"));
});

test("an export with a title and a totals row can be joined, and the messages say how", async () => {
  const project = makeProject({
    "rents.csv": csv("Rents due,,", "", "plot,rent,paid", "a,10,1", "b,20,2", "Total,30,3"),
    "plots.csv": csv("plot,size", "a,4", "b,5"),
  });
  const { status, stderr } = await run(project, "join rents.csv plots.csv --key plot");
  expect(status).toBe(1);
  expect(stderr).toContain('starting "Rents due". If that is right, headerRow: 3');
  expect(stderr).toContain("maxRejects is --max-rejects");
  const joined = await run(project, "join rents.csv plots.csv --key plot --max-rejects 1 --header-row rents=3");
  expect(joined.stdout).toBe(csv("plot,rent,paid,size", "a,10,1,4", "b,20,2,5"));
  expect(joined.stderr).not.toContain("above the header");
});

test("dedupe takes each file's own key, and spells file names of any script", async () => {
  const project = makeProject({
    "клиенты.csv": csv("nr,email", "7,kit@example.com"),
    "Größe.csv": csv("code,email", "K1,kit@example.com"),
  });
  await run(project, "dedupe клиенты.csv Größe.csv --key nr --key Größe=code --distinct Größe --members m.csv");
  expect(project.read("m.csv")).toMatch(/\nklienty,7,.*\nGrosse,K1,/);
});

test("init reads the sheet that it is told to, and writes that down", async () => {
  const sheet = (name) => [
    ["id", name],
    ["1", "x"],
    ["2", "y"],
  ];
  const project = makeProject({ "a.xlsx": await workbook({ North: sheet("n"), South: sheet("s") }) });
  expect((await run(project, "init a.xlsx")).stderr).toContain("sheet is --sheet");
  await run(project, "init a.xlsx --sheet South");
  expect(project.read("onefold.yaml")).toMatch(/sheet: South\n.*\n.*id: integer\n.*s: text/);
  expect((await project.run()).summary.tables.a.rows).toBe(2);
});
