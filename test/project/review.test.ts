import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { meaningOf } from "../../src/app/project/answers.js";
import { csv, failure, pluck } from "../support/project.js";
import { club, DOUBTFUL, MARA, pairNames } from "./club.js";

describe("the queue", () => {
  test("gives both records, the rest of their entities, the reason and the evidence", async () => {
    const { project } = await club([`1,${MARA},L-1`, `2,${MARA},L-2`, `3,${MARA},L-2`]);
    const { total, pairs } = await project.review();
    const [lone, crowded] = [pairs[0].left, pairs[0].right].sort((a, b) => a.recordCount - b.recordCount);
    expect(total).toBe(1);
    expect(lone).toMatchObject({ record: { name: "desk:1", row: 1, values: { licence: "L-1" } }, others: [] });
    expect(pluck([crowded.record, ...crowded.others], "name").sort()).toEqual(["desk:2", "desk:3"]);
    expect(pairs[0]).toMatchObject({
      reason: expect.stringContaining("licence"),
      explanation: { conflicts: ["licence"] },
    });

    await project.decide("different", "desk:1", crowded.others[0].name);
    expect(await project.review()).toMatchObject({ total: 0, answered: 1, pairs: [] });
  });

  test("closes up around an answered pair, and takes it back on undo", async () => {
    const { project, rerun } = await club(DOUBTFUL);
    const all = pairNames(await project.review());
    expect(all.toSorted()).toEqual(["desk:1 desk:2", "desk:3 desk:4", "desk:5 desk:6"]);
    await project.decide("different", ...all[1].split(" "));
    expect(pairNames(await project.review({ limit: 2 }))).toEqual([all[0], all[2]]);
    expect(pairNames(await project.review({ offset: 1 }))).toEqual([all[2]]);
    await project.undo(1);
    expect(pairNames(await project.review())).toEqual(all);

    await project.decide("different", ...all[0].split(" "));
    await project.decide("same", ...all[1].split(" "));
    await rerun();
    expect(pairNames(await project.review())).toEqual([all[2]]);
  });

  test("drops a pair that other answers settle", async () => {
    const { project } = await club([1, 2, 3].map((id) => `${id},${MARA},L-${id}`));
    expect((await project.review()).total).toBe(3);
    await project.decide("same", "desk:1", "desk:2");
    await project.decide("different", "desk:2", "desk:3");
    expect((await project.review()).total).toBe(0);
  });
});

describe("the spreadsheet", () => {
  test("is exported without answered pairs, opens as UTF-8, and comes back as decisions", async () => {
    const { project, path, read, save, rerun, merged } = await club(
      DOUBTFUL.map((row) => row.replace("Teodor", "=Teodør")),
    );
    await project.decide("different", "desk:5", "desk:6");
    expect(await project.exportReview(path("queue.csv"))).toMatchObject({ rows: 2, unkeyed: 0 });
    const [header, ...rows] = read("queue.csv").trimEnd().split("\n");
    expect(header).toMatch(/^\uFEFFdecision,note,left,right,score,reason,.*left_given,right_given/);
    expect(rows.join()).toContain("'=Teodør");

    save({ "queue.csv": csv(header, ...rows.map((row) => (row.includes("desk:1") ? `Same${row}` : row))) });
    expect((await failure(project.exportReview(path("queue.csv")))).message).toMatch(/may hold answers/);
    expect(await project.importReview(path("queue.csv"))).toMatchObject({ decisions: [{ number: 2 }], unanswered: 1 });
    expect(await project.importReview(path("queue.csv"))).toMatchObject({ decisions: [], alreadyDecided: 1 });
    await rerun();
    expect(await merged()).toEqual(["1 2"]);
  });

  test("goes out and comes back as a workbook", async () => {
    const { project, path, runObject } = await club(DOUBTFUL);
    await project.exportReview(path("queue.xlsx"));
    expect(readFileSync(path("queue.xlsx"), "latin1")).toMatch(/^PK/);
    expect(await project.importReview(path("queue.xlsx"))).toMatchObject({ decisions: [], unanswered: 3 });
    const select = { left: '"left"', right: '"right"', decision: "left_given = 'Wenhui'" };
    await runObject({
      sources: { queue: { file: "queue.xlsx", select } },
      outputs: [{ from: "queue", file: "done.xlsx" }],
    });
    const { decisions } = await project.importReview(path("done.xlsx"));
    expect(pluck(decisions, "kind").sort()).toEqual(["different", "different", "same"]);
  });

  test("is read as a European Excel saves it, reordered and with blank rows", async () => {
    const { project, path, save } = await club(DOUBTFUL);
    const lines = [
      "Right;Left; Decision ;Note;By",
      "desk:2;desk:1; YES ;geprüft;",
      ";;;;",
      "desk:4; Desk:3;Not same.;;annex",
    ];
    save({ "answers.csv": Buffer.from(`${lines.join("\r\n")}\r\n`, "latin1") });
    expect((await failure(project.importReview(path("answers.csv")))).message).toMatch(/encoding/);
    const { decisions } = await project.importReview(path("answers.csv"), {
      encoding: "windows-1252",
      by: "front desk",
    });
    expect(decisions).toMatchObject([
      { kind: "same", records: ["desk:1", "desk:2"], note: "geprüft", by: "front desk" },
      { kind: "different", records: ["desk:3", "desk:4"], by: "annex" },
    ]);
  });

  test("is refused whole, with every row at fault", async () => {
    const { project, path, save } = await club(DOUBTFUL);
    await project.decide("different", "desk:5", "desk:6");
    const rows = [
      "desk:1,desk:2,same",
      "desk:3,desk:4,x",
      "desk:3,desk:44,no",
      "desk:2,desk:1,no",
      "desk:5,desk:6,yes",
      "desk:3,,yes",
    ];
    save({ "answers.csv": csv("left,right,decision", ...rows), "bare.csv": csv("left,right", "desk:1,desk:2") });
    const { code, message } = await failure(project.importReview(path("answers.csv")));
    expect(code).toBe("data");
    expect(message).toMatch(
      /5 rows to correct.*row 2: "x".*row 3: .*desk:44.*row 4: .*row 1: .*row 5: .*decision 1.*row 6/s,
    );
    expect((await project.decisions()).total).toBe(1);
    expect((await failure(project.importReview(path("bare.csv")))).message).toMatch(
      /needs the columns left, right and decision/,
    );
    expect((await failure(project.importReview(path("absent.csv")))).code).toBe("io");
  });

  test("leaves out pairs that cannot be decided", async () => {
    const { project, path } = await club(DOUBTFUL, {}, { key: undefined });
    expect(await project.exportReview(path("queue.csv"))).toMatchObject({ rows: 0, unkeyed: 3 });
  });

  test.each([
    ["same", ["S", "y", "TRUE", "1", "1.0", "Match!", "'same", "ｓａｍｅ", "✔️"]],
    ["different", ["D", "No.", "0", "false", "non-match", "NO_MATCH", "not\u00a0the  same"]],
    ["open", ["", "?", "same?", "-", "Skip", "N/A"]],
    [undefined, ["x", "2", "-1", "0.9", "same/different", "yes no", "constructor"]],
  ])("reads these as %s", (meaning, typed) => {
    expect(typed.map(meaningOf)).toEqual(typed.map(() => meaning));
  });
});
