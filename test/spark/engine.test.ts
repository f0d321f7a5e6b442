import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { inOrder } from "../../src/core/sql.js";
import { withEngines } from "./both-engines.js";

test("rows that several tasks wrote are numbered without gaps, and reach the client in order", () =>
  withEngines(async (cluster, local) => {
    const rows = 300_000;
    const stored = await cluster.storeNumbered(
      `SELECT id, md5(string(id)) AS filler FROM range(${rows}) ORDER BY id DESC`,
    );
    const files = readdirSync(cluster.staging.folder, { recursive: true });
    expect(files.filter((name) => name.endsWith(".parquet")).length).toBeGreaterThan(1);

    const table = await cluster.toLocal({ ...stored, columns: [{ name: "id", type: "integer" }], lineage: [] });
    const { relation } = await local.store(inOrder(table, "id, __order"));
    const inPlace = `SELECT count(*) AS n FROM ${relation} WHERE __order = rowid AND id = ${rows - 1} - rowid`;
    expect(await local.query(inPlace)).toEqual([{ n: String(rows) }]);

    const [path] = /'[^']+\.parquet'/.exec(table.relation);
    const [{ most }] = await local.query(`SELECT max(row_group_num_rows) AS most FROM parquet_metadata(${path})`);
    expect(Number(most)).toBeLessThan(65_000);

    await cluster.release(stored);
    await expect(cluster.query(`SELECT max(id) FROM ${stored.relation}`)).rejects.toThrow("engine.spark.staging");
  }));
