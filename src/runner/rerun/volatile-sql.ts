/** Each is a way for SQL to give another result from the same tables. A false alarm costs only a full run. */
const SIGNS: readonly RegExp[] = [
  // The clock
  /\b(current_(date|time|timestamp)|localtime(stamp)?)\b|'(now|today|tomorrow|yesterday)'/i,
  /\b(now|today|age|ago|curdate|unix_timestamp|(get_)?current_\w+|transaction_timestamp)"?\s*\(/i,
  // Chance
  /\b(rand|randn|randstr|random|uniform|shuffle|setseed|\w*uuid(v\d)?|reservoir_\w+)"?\s*\(|\b(using\s+sample|tablesample)\b/i,
  // Files, the environment and the engine's own state
  /\b(read_\w+|\w+_scan|parquet_\w+|sniff_csv|glob|query|query_table|getenv|getvariable|duckdb_\w+|pragma_\w+|pg_\w+|(next|curr|set)val)"?\s*\(/i,
  /\b(in_search_path|vector_type|stats|txid_current|histogram|histogram_values|format_type|get_block_size)"?\s*\(/i,
  /\.(csv|tsv|json|jsonl|ndjson|parquet|xlsx|gz|zst|db|ddb|duckdb)\b|\b(csv|json|parquet|orc|text|delta)\.`/i,
];

export function isVolatileSql(sql: string): boolean {
  return SIGNS.some((sign) => sign.test(sql));
}
