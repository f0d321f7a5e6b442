import { OnefoldError } from "../../core/errors.js";
import { quoteName } from "../../core/sql.js";
import { quoted } from "../../core/words.js";
import type { Session } from "./session.js";

/** PostgreSQL cuts a longer name short, with no error. */
const LONGEST_NAME_BYTES = 63;

const PART = '(?:"((?:[^"]|"")+)"|([^."]+))';
const TABLE_NAME = new RegExp(`^(?:${PART}\\.)?${PART}$`);

export interface FoundTable {
  readonly id: number;
  /** As SQL, spelt the same however the pipeline spelt it. */
  readonly name: string;
  /** The type of its rows, which shows its columns to a user who may not read it. */
  readonly rowType: string;
  /** `COPY` cannot write to a view, or past row-level security. */
  readonly takesCopy: boolean;
}

export function postgresName(name: string): string {
  if (Buffer.byteLength(name) <= LONGEST_NAME_BYTES) return quoteName(name);
  throw new OnefoldError(
    "usage",
    `${quoted(name)} is longer than PostgreSQL's ${LONGEST_NAME_BYTES} bytes. Rename it.`,
  );
}

/** `TABLE` or `SCHEMA.TABLE` as SQL. `fold` applies to the parts that are not in double quotes. */
export function tableSql(written: string, fold: (name: string) => string = (name) => name): string {
  const match = TABLE_NAME.exec(written);
  if (!match) {
    const remedy = "Write TABLE or SCHEMA.TABLE, with double quotes around a name that holds a dot.";
    throw new OnefoldError("usage", `${quoted(written)} is not a table's name. ${remedy}`);
  }
  const partAt = (at: number): string | undefined =>
    match[at]?.replaceAll('""', '"') ?? (match[at + 1] && fold(match[at + 1]));
  return [partAt(1), partAt(3)].flatMap((part) => (part ? [postgresName(part)] : [])).join(".");
}

/** The table or view of exactly this name, or else the one that SQL would take it for, in lower case. */
export async function findTable(session: Session, written: string): Promise<FoundTable | undefined> {
  const [found] = await session.query<FoundTable>(
    `SELECT oid AS id, oid::regclass::text AS name, reltype::regtype::text AS "rowType",
       relkind <> 'v' AND NOT row_security_active(oid) AS "takesCopy"
     FROM pg_class WHERE oid = coalesce(to_regclass($1), to_regclass($2))`,
    [tableSql(written), tableSql(written, (name) => name.toLowerCase())],
  );
  return found;
}
