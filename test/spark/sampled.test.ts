import { expect, test, vi } from "vitest";
import { makePeople, PEOPLE_FIELDS } from "../../bench/support/people.js";
import { csv } from "../support/project.js";
import { rowsOf, twinProjects } from "./both-engines.js";

vi.mock("../../src/engines/spark/matcher/sizes.js", () => ({ SAMPLE_RECORDS: 1000, FEW_PAIRS: 0 }));

test("with more records than the sample, the weights are still learned from all their pairs", async () => {
  const { projects } = twinProjects(
    {
      sources: { records: { file: "records.csv", key: "id" } },
      steps: { people: { resolve: { from: "records", fields: PEOPLE_FIELDS } } },
      outputs: rowsOf("people.members"),
    },
    {
      "records.csv": csv(
        `id,${Object.keys(PEOPLE_FIELDS)}`,
        ...makePeople(10_000, 5, 0.4).map(({ line }, at) => `${at},${line}`),
      ),
    },
  );
  const [local, cluster] = await Promise.all(
    projects.map(async (project) => (await project.run()).rows["people.members"]),
  );
  const moved = cluster.filter(({ entity_id }, at) => entity_id !== local[at].entity_id);
  expect(cluster.map(({ score }) => score)).not.toEqual(local.map(({ score }) => score));
  expect(moved.length).toBeLessThan(100);
});
