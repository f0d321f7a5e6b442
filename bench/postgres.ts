// Rows a second from and into PostgreSQL, beside psql's \copy of the same table. The argument is the number of rows.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatCount, formatShare } from "../src/core/words.js";
import { POSTGRES_BIN, startPostgres } from "../test/support/postgres-server.js";
import { freshFolder } from "./support/folders.js";
import { type Contender, onefold, race } from "./support/measure.js";
import { sizesOr } from "./support/peers.js";
import { figuresOf, printTable } from "./support/report.js";

if (!POSTGRES_BIN) throw new Error("This benchmark needs PostgreSQL's server programs.");
const rows = sizesOr(3_000_000)[0];
const folder = freshFolder("postgres");
const server = await startPostgres({ settings: { fsync: "on", max_wal_size: "8GB", autovacuum: "off" } });
const { url } = server;

const psqlCommand = (...statements: string[]): string[] => [
  join(POSTGRES_BIN as string, "psql"),
  ...["-qX", "-v", "ON_ERROR_STOP=1", url],
  ...statements.flatMap((statement) => ["-c", statement]),
];

function runSql(...statements: string[]): void {
  const [program, ...args] = psqlCommand(...statements);
  execFileSync(program, args, { cwd: folder, stdio: "ignore" });
}

/** Each run starts without state, so that none is skipped as unchanged. */
function pipeline(name: string, source: object, outputs: object[], prepare?: () => void): Contender {
  const file = `${name.replace(/\W+/g, "-")}.yaml`;
  writeFileSync(
    join(folder, file),
    JSON.stringify({ state: "../postgres-state", sources: { orders: source }, outputs }),
  );
  return {
    name,
    command: onefold("run", file),
    cwd: folder,
    prepare(): void {
      freshFolder("postgres-state");
      prepare?.();
    },
  };
}

/** The first contender is psql. */
function compare(title: string, contenders: readonly Contender[]): void {
  const results = race(contenders);
  const lines = results.map((result) => ({
    ...figuresOf(result),
    "Rows/s": formatCount(Math.round(rows / result.seconds / 1000) * 1000),
    "Of psql": formatShare(results[0].seconds / result.seconds),
  }));
  printTable(`${title}, ${formatCount(rows)} rows`, lines);
}

try {
  runSql(
    `CREATE TABLE orders AS SELECT n::bigint AS order_id, (n * 7919::bigint % 100003)::int AS customer_id,
       'SKU-' || n % 9973 AS sku, (n % 99991 / 100.0)::numeric(12, 2) AS amount,
       TIMESTAMP '2026-01-01' + n * INTERVAL '7 seconds' AS ordered_at FROM generate_series(1, ${rows}) AS n`,
    "CREATE TABLE loaded (LIKE orders)",
    "VACUUM FREEZE orders",
  );
  const orders = { postgres: { url, table: "orders" } };
  compare("From PostgreSQL", [
    { name: "psql \\copy to CSV", command: psqlCommand("\\copy orders TO orders.csv CSV"), cwd: folder },
    pipeline("Onefold, read", orders, []),
    pipeline("Onefold, read and write Parquet", orders, [{ from: "orders", file: "orders.parquet" }]),
  ]);

  const empty = (): void => runSql("TRUNCATE loaded", "CHECKPOINT");
  const full = (): void => runSql("TRUNCATE loaded", "INSERT INTO loaded TABLE orders", "VACUUM loaded", "CHECKPOINT");
  const load = (name: string, settings: object, prepare: () => void): Contender =>
    pipeline(
      name,
      { file: "orders.parquet" },
      [{ from: "orders", postgres: { url, table: "loaded" }, ...settings }],
      prepare,
    );
  compare("Into PostgreSQL", [
    {
      name: "psql \\copy from CSV",
      command: psqlCommand("\\copy loaded FROM orders.csv CSV"),
      cwd: folder,
      prepare: empty,
    },
    load("Onefold, Parquet into an empty table", {}, empty),
    load("Onefold, replace a full table", {}, full),
    load("Onefold, upsert into a full table", { mode: "upsert", key: "order_id" }, full),
  ]);
} finally {
  await server.remove();
}
