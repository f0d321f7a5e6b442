import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { csv, makeProject } from "../support/project.js";

const example = (name) => readFileSync(join(import.meta.dirname, "../../examples/daily-sales", name), "utf8");

describe.runIf(hasPostgres)("examples/daily-sales", () => {
  const server = usePostgres();

  test("gives each day once, as a file and in the table, and accounts for the money", async () => {
    const db = await server.schema(example("seed.sql"));
    const project = makeProject(
      Object.fromEntries(["onefold.yaml", "online_sales.csv"].map((name) => [name, example(name)])),
    );
    const runDay = (date) => project.run({ date, env: { SALES_DATABASE_URL: db.url } });
    await runDay("2026-05-12");
    await runDay("2026-05-13");
    const { summary } = await runDay("2026-05-12");

    expect(project.read("out/daily_consolidated_sales-2026-05-12.csv")).toBe(
      csv(
        "sale_id,source,product_identifier,quantity_sold,revenue,sale_datetime",
        "ONL-5002,Online,TEA-ASSAM,3,26.85,2026-05-12T00:00:05",
        "ONL-5003,Online,POT-IRON,1,64.00,2026-05-12T13:21:48",
        "ONL-5004,Online,MUG-BLUE,2,25.00,2026-05-12T23:58:12",
        "KSK-902,Kiosk,MUG-BLUE,1,12.50,2026-05-12T00:00:00",
        "KSK-903,Kiosk,TEA-ASSAM,4,35.80,2026-05-12T00:00:00",
      ),
    );
    expect(
      await db.sql(
        "SELECT sale_datetime::date, count(*), sum(revenue) FROM daily_consolidated_sales GROUP BY 1 ORDER BY 1",
      ),
    ).toEqual([
      ["2026-05-12", "5", "164.15"],
      ["2026-05-13", "2", "14.80"],
    ]);
    expect(project.read("out/kiosk_rejects-2026-05-12.csv")).toContain("05/32/2026");
    expect(summary.tables.kiosk_sales).toMatchObject({
      read: 5,
      filtered: 2,
      rejected: 1,
      rows: 2,
      totals: { total_price: { read: "134.50", filtered: "22.20", rejected: "64.00", kept: "48.30" } },
    });
  });
});
