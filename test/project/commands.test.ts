import { expect, test } from "vitest";
import { gridLines } from "../../src/cli/grid.js";
import { csv } from "../support/project.js";
import { club, DOUBTFUL, MARA, TEO } from "./club.js";

const words = (line) => line.split(" ");

test("a steward decides, lists, undoes and is refused", async () => {
  const { cli, rerun, idOf } = await club([`1,${MARA},`, `2,${TEO},`]);
  const before = [await idOf("desk:1"), await idOf("desk:2")];
  expect((await cli(words("decide same desk:1 desk:2 --by annex --note phoned"))).stdout).toMatch(
    /Recorded decision 1/,
  );
  const refused = await cli(words("decide different desk:2 desk:1 --json"));
  expect([refused.status, JSON.parse(refused.stdout).error.code]).toEqual([1, "data"]);
  expect((await cli(words("decide list"))).stdout).toMatch(
    /1 +desk:1 is the same as desk:2 +awaits the next run +annex .* phoned/,
  );

  await rerun();
  const survivor = await idOf("desk:1");
  const gone = before.find((id) => id !== survivor);
  expect((await cli(["explain", gone])).stdout).toContain(`${gone} has been merged into ${survivor}`);
  expect(JSON.parse((await cli(words("decide undo 1 --json"))).stdout)).toMatchObject({ number: 1, pending: true });
  expect(await cli(words("explain desk:3"))).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("desk:3"),
  });
});

test("lookup, explain, show and evaluate print their answers, and no value can drive the terminal", async () => {
  const { cli, idOf, save, path } = await club([`1,${MARA},\u001b[2J`, `2,${MARA},`]);
  save({ "truth.csv": csv("id,entity", "1,a", "2,a") });
  const lines = [
    "lookup given=Marabell family=Okonedo email=MARABEL@example.org",
    "explain desk:1",
    "explain desk:1 desk:2",
    "show desk -n 1",
    "evaluate --truth truth.csv",
  ];
  const [known, entity, pair, table, accuracy] = await Promise.all(
    lines.map(async (line) => (await cli([...words(line), "--pipeline", path("onefold.yaml")])).stdout),
  );
  expect(known).toContain(`known: ${await idOf("desk:1")}`);
  expect(entity).toMatch(/desk:1 +desk\.csv row 1 .*\\x1b\[2J/);
  expect(pair).toMatch(/are one entity.*total +score/s);
  expect(table).toContain("1 of 4 rows in run 1");
  expect(accuracy).toContain("F1 1.0000");
  expect(known + entity + pair + table).not.toContain("\u001b");
  expect((await cli(words("lookup given=Ottoline family=Featherby"))).stdout).toMatch(/^unknown/);
  expect((await cli(words("lookup given=Ottoline Featherby"))).stderr).toMatch(/COLUMN=VALUE/);
});

test("explain --run gives an entity as that run left it", async () => {
  const { cli, project, rerun } = await club([`1,${MARA},`, `2,${MARA},`]);
  await project.split("desk:2");
  await rerun();
  expect(await project.explain("desk:2")).toMatchObject({ run: 2, records: [{}], decisions: [{ number: 1 }] });
  const earlier = JSON.parse((await cli(words("explain desk:2 --run 1 --json"))).stdout);
  expect(earlier).toMatchObject({ run: 1, records: [{ name: "desk:1" }, { name: "desk:2" }], decisions: [] });
  await expect(project.explain("desk:2", { run: 9 })).rejects.toThrow("no run 9");
});

test("the queue goes out to a file and comes back", async () => {
  const { cli, read, save } = await club(DOUBTFUL);
  expect((await cli(words("decide export queue.csv"))).stdout).toContain("Wrote 3 pairs");
  save({ "queue.csv": read("queue.csv").replace("\n,", "\nno,") });
  expect((await cli(words("decide import queue.csv"))).stdout).toMatch(/1 decision: 0 same, 1 different.*2 pairs/s);
  expect((await cli(words("decide export queue.csv --overwrite"))).stdout).toContain("Wrote 2 pairs");
  expect((await cli(words("show people.members -o members.csv"))).stdout).toContain("Wrote 8 rows");
});

test("a grid lines up wide characters, and gives way on a narrow terminal", () => {
  const rows = [
    ["山田", "7", "a line\nand a much longer one"],
    ["Zoe\u0308", "120", null],
  ];
  const options = { header: ["name", "n", "note"], alignRight: [1] };
  expect(gridLines(rows, { ...options, width: 0 })).toEqual([
    "name    n  note",
    "山田    7  a line\\nand a much longer one",
    "Zoe\u0308   120",
  ]);
  expect(gridLines(rows, { ...options, width: 31 })[1]).toBe("山田    7  a line\\nand a much …");
  expect(gridLines(rows, { ...options, narrowest: 20, width: 28 }).slice(2, 6)).toEqual([
    "Zoe\u0308   120",
    "",
    "name  note",
    "山田  a line\\nand a much lo…",
  ]);
  const header = Array.from({ length: 40 }, (_, at) => `column_${at}`);
  expect(gridLines([header], { header, width: 30 }).at(-1)).toMatch(/^Not shown, for lack of room: column_13, /);
});
