import { describe, expect, test } from "vitest";
import { club, DOUBTFUL, opened } from "../project/club.js";
import { failure, pluck } from "../support/project.js";
import { feed, nightly } from "./support.js";

describe("ids", () => {
  test("an id outlives its founder, and only what changed is in the feed", async () => {
    const { night } = nightly();
    const { ids, changes } = await night({ a: "5x 7x 8y=old 9z" });
    expect(pluck(changes, "change")).toEqual(["created", "created", "created"]);
    expect((await night({ a: "9z 8y=old 7x 5x" })).changes).toEqual([]);
    const later = await night({ a: "1x 7x 8y=new 9z" });
    expect(later.ids).toEqual({ "a:1": ids["a:5"], "a:7": ids["a:5"], "a:8": ids["a:8"], "a:9": ids["a:9"] });
    expect(feed(later.changes)).toEqual([ids["a:5"], ids["a:8"]].sort().map((id) => ["updated", id, null]));
    expect(later.history.map(({ sequence, run }) => [sequence, run])).toEqual([
      [1, 1],
      [2, 1],
      [3, 1],
      [4, 3],
      [5, 3],
    ]);
  });

  test("on a merge the older id survives, however few records it has, and the smaller of two as old", async () => {
    const { night } = nightly();
    await night({ a: "9x" });
    const { ids } = await night({ a: "9x 1y 2y 3y 4p 5q" });
    const [smaller, larger] = [ids["a:4"], ids["a:5"]].sort();
    const { changes } = await night({ a: "9y 1y 2y 3y 4p 5p" });
    expect(
      feed(changes)
        .filter(([change]) => change === "merged")
        .sort(),
    ).toEqual(
      [
        ["merged", ids["a:9"], ids["a:1"]],
        ["merged", smaller, larger],
      ].sort(),
    );
  });

  test("on a split the part with most of the old records keeps the id, or else the part with the smallest", async () => {
    const { night } = nightly();
    const before = (await night({ a: "1x 2x 3x 4y 5y" })).ids;
    const { ids, changes } = await night({ a: "1p 6p 7p 2x 3x 4q 5y" });
    expect([ids["a:2"], ids["a:4"]]).toEqual([before["a:1"], before["a:4"]]);
    expect(
      feed(changes)
        .filter(([change]) => change === "split")
        .sort(),
    ).toEqual(
      [
        ["split", ids["a:1"], before["a:1"]],
        ["split", ids["a:5"], before["a:4"]],
      ].sort(),
    );
  });

  test("a retired id is not issued again, however often its record comes back", async () => {
    const { night } = nightly();
    const issued = [];
    for (let visit = 0; visit < 3; visit++) {
      issued.push((await night({ a: "1x" })).ids["a:1"]);
      expect(feed((await night({ a: "" })).changes)).toEqual([["retired", issued[visit], null]]);
    }
    expect(new Set(issued).size).toBe(3);
  });
});

describe("decisions", () => {
  test("different holds through an edit and a new bridging record, until it is undone", async () => {
    const { night, ...folder } = nightly();
    await night({ a: "1x 2x" });
    const project = await opened(folder);
    await project.decide("different", "a:1", "a:2");
    const { ids, changes, review } = await night({ a: "1x=edited 2x 3x" });
    expect(ids["a:1"]).not.toBe(ids["a:2"]);
    expect([pluck(changes, "change"), review]).toEqual([["split", "updated"], []]);
    await project.undo(1);
    expect((await night({ a: "1x=edited 2x 3x" })).merged).toEqual(["a:1 a:2 a:3"]);
  });

  test("a chain of decisions still binds when its middle record has left", async () => {
    const { night, ...folder } = nightly();
    await night({ a: "1x 2y 3z 4w" });
    const project = await opened(folder);
    await project.decide("same", "a:1", "a:2");
    await project.decide("same", "a:2", "a:3");
    await project.decide("different", "a:2", "a:4");
    const { merged, members } = await night({ a: "1x 3z 4z" });
    expect([merged, members[0].matched_by]).toEqual([["a:1 a:3"], "decision"]);
  });

  test("decided pairs leave the queue", async () => {
    const { project, rerun } = await club(DOUBTFUL);
    await project.decide("different", "desk:1", "desk:2");
    await project.decide("same", "desk:3", "desk:4");
    expect((await rerun()).summary.tables.people.review).toBe(1);
    expect((await project.show("people.review")).rows).toMatchObject([{ left: "desk:5", right: "desk:6" }]);
  });
});

describe("when names change", () => {
  async function decided() {
    const { night, ...folder } = nightly();
    await night({ a: "1x 2y", b: "1z" });
    await (await opened(folder)).decide("same", "a:1", "a:2");
    return { night, ...(await night({ a: "1x 2y", b: "1z" })) };
  }

  test("a lost source stops the run until it is called renamed, and then its ids and decisions carry over", async () => {
    const { night, ids } = await decided();
    const error = await failure(night({ c: "1x 2y", b: "1z" }));
    expect([error.code, error.message]).toEqual([
      "usage",
      expect.stringMatching(/"renamed: \{ a: c \}".*"removed: \[a\]"/),
    ]);
    expect((await failure(night({ c: "1x 2y", b: "1z" }, { renamed: { a: "d" } }))).message).toMatch(
      /name d, which this step does not read/,
    );
    for (const settings of [{ renamed: { a: "c" } }, { renamed: { a: "c" }, mergeAt: 0.9 }, {}]) {
      const after = await night({ c: "1x 2y", b: "1z" }, settings);
      expect([after.ids, after.changes]).toEqual([{ "c:1": ids["a:1"], "c:2": ids["a:1"], "b:1": ids["b:1"] }, []]);
    }
  });

  test("a rename in a run that fails is not remembered", async () => {
    const { night, ids } = await decided();
    await failure(night({ c: "1x 2y", b: "1z" }, { renamed: { a: "c" }, source: { contract: { minRows: 9 } } }));
    expect((await night({ a: "1x 2y 3w", b: "1z" })).ids).toMatchObject(ids);
  });

  test("a source that is called removed has its ids retired", async () => {
    const { night, ids } = await decided();
    expect(feed((await night({ a: "1x 2y" }, { removed: ["b"] })).changes)).toEqual([["retired", ids["b:1"], null]]);
  });

  test("a new key stops the run when the records cannot be followed", async () => {
    const { night, ids } = await decided();
    const source = { key: "tag" };
    expect((await failure(night({ a: "1x 2y", b: "1z" }, { source }))).message).toMatch(
      /a had the key id and now has the key tag/,
    );
    const copied = await night({ a: "1x 2y", b: "1z" }, { source: { add: { number: "id" }, key: "number" } });
    expect(copied.ids).toEqual(ids);
    expect((await night({ a: "1x 2y", b: "1z" }, { source, removed: ["a", "b"] })).figures.rows).toBe(3);
  });

  test("a step that sits out some runs comes back with its ids and history", async () => {
    const { night, ids, history } = await decided();
    for (const a of ["1x", "2y"]) await night({ a }, { step: null });
    expect(await night({ a: "1x 2y", b: "1z" })).toMatchObject({ ids, history, changes: [] });
  });

  test("a renamed step stops the run until it names its former self, or is called new", async () => {
    const { night, ids, history } = await decided();
    const inputs = { a: "1x 2y", b: "1z" };
    expect((await failure(night(inputs, { step: "guests" }))).message).toMatch(/"formerly: people".*"formerly: false"/);
    expect((await failure(night(inputs, { step: "guests", formerly: "peple" }))).message).toMatch(
      /Did you mean people\?/,
    );
    expect((await night(inputs, { step: "others", formerly: false })).merged).toEqual([]);
    for (const formerly of ["people", undefined]) {
      expect(await night(inputs, { step: "guests", formerly })).toMatchObject({ ids, history, changes: [] });
    }
  });
});
