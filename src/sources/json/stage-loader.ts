import { rmSync } from "node:fs";
import type { PlanNode } from "../../core/graph.js";
import { quoteName } from "../../core/sql.js";
import { type Column, ORDER, uniqueNames } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { pathLiteral } from "../../engines/duckdb/parquet.js";
import type { Stored } from "../../engines/engine.js";
import { declarationsOf } from "../../tables/columns/declarations.js";
import type { RunContext } from "../../tables/context.js";
import { nullColumn } from "../../tables/rejects.js";
import { NotPlainError } from "../file/delimited/plain-casts.js";
import { RecordStage } from "./record-stage.js";
import { type StagedColumn, stageColumns, withPlainDates } from "./stage-columns.js";

/** Where a staged record came from. They borrow reserved names, so that no column can have them. */
export const PART = "_file";
export const ROW = "_row";

/** DuckDB's default, which also sets the size of its buffers. */
const USUAL_LINE_BYTES = 2_000_000;

const SEGMENT_BYTES = 2 ** 24;

export interface Loaded extends Stored {
  readonly columns: readonly Column[];
}

/**
 * Moves a stage's records into the engine. Their columns and types are certain only after the last one, but seldom
 * change after the first many. So the engine loads on that assumption while scanning goes on, and loads everything
 * again at the end if it proves wrong.
 */
export class StageLoader {
  readonly stage: RecordStage;
  readonly #local: LocalEngine;
  readonly #segments: string[] = [];
  /** The select list that the segments so far were loaded with, and their table after the first and after the last. */
  #early?: { readonly list: string; readonly created: Promise<Stored>; readonly table: Promise<Stored> };
  #castsDates: boolean;

  constructor(
    readonly node: PlanNode,
    { scratch, local }: RunContext,
    options?: { tracksParts: boolean },
  ) {
    this.stage = new RecordStage(scratch, options);
    this.#local = local;
    // A step may rename the columns first, and an incremental source needs its cursor as it is spelt.
    this.#castsDates = node.role === "source" && !node.spec.incremental;
  }

  columns(): StagedColumn[] {
    const declarations = declarationsOf(this.node.spec);
    const columns = stageColumns(this.stage, declarations);
    return this.#castsDates ? withPlainDates(columns, declarations) : columns;
  }

  /** Starts loading what has been staged, if there is enough of it. */
  loadAhead(): void {
    if (this.stage.lines.size < SEGMENT_BYTES) return;
    const list = selectList(this.columns());
    if (this.#early && this.#early.list !== list) return;
    const sql = this.#select(list, [this.#cutSegment()]);
    const table = this.#early ? this.#append(this.#early.table, sql) : this.#local.store(sql);
    // A failure surfaces in `load`, unless the scan has failed first.
    table.catch(() => {});
    this.#early = { list, created: this.#early?.created ?? table, table };
  }

  /** The records in order, beside `PART`, `ROW` and `ORDER`. */
  async load(): Promise<Loaded> {
    this.#cutSegment();
    const loaded = await this.#loadRest().catch((error) => {
      if (!NotPlainError.from(error)) throw error;
      this.#castsDates = false;
      return this.#loadRest();
    });
    for (const path of this.#segments) rmSync(path);
    return loaded;
  }

  /** A relation with `PART`, `ROW`, `reason` and `raw`. */
  rejects(): string {
    const from = this.#scan([this.stage.rejectLines.cut()], ["reason", "raw"]);
    return `(SELECT ${PART}, ${ROW}, json_extract_string(reason, '$') AS reason, CAST(raw AS JSON) AS raw FROM ${from})`;
  }

  async #loadRest(): Promise<Loaded> {
    const staged = this.columns();
    const declared = this.stage.rows === 0 ? this.#declaredColumns() : [];
    const list = [selectList(staged), ...declared.map((column) => nullColumn(column, this.#local.dialect))].join(", ");
    const early = this.#early;
    if (early && early.list !== list) await this.#dropEarly();
    const stored = await (early?.list === list
      ? this.#append(early.table, this.#select(list, this.#segments.slice(-1)))
      : this.#local.store(this.#select(list, this.#segments)));
    const columns = [...staged.map(({ column }) => column), ...declared];
    return { ...stored, relation: `(SELECT *, rowid AS ${ORDER} FROM ${stored.relation})`, columns };
  }

  async #dropEarly(): Promise<void> {
    const early = this.#early;
    this.#early = undefined;
    await early?.table.catch(() => {});
    await early?.created.then(
      (stored) => this.#local.release(stored),
      () => {},
    );
  }

  /** With no records to show them, the columns are those that the pipeline declares. */
  #declaredColumns(): Column[] {
    const names = new Set(declarationsOf(this.node.spec).map(({ from }) => from));
    return uniqueNames([...names]).map((name) => ({ name, type: "text" }));
  }

  #cutSegment(): string {
    const path = this.stage.lines.cut();
    this.#segments.push(path);
    return path;
  }

  async #append(table: Promise<Stored>, sql: string): Promise<Stored> {
    const stored = await table;
    return { ...stored, rows: stored.rows + (await this.#local.execute(`INSERT INTO ${stored.relation} ${sql}`)) };
  }

  #select(list: string, paths: readonly string[]): string {
    const cells = this.stage.namesakes.map((_, slot) => `c${slot}`);
    return `SELECT ${list} FROM ${this.#scan(paths, cells)}`;
  }

  #scan(paths: readonly string[], cells: readonly string[]): string {
    const columns = [`${PART}: 'BIGINT'`, `${ROW}: 'BIGINT'`, ...cells.map((cell) => `${cell}: 'VARCHAR'`)];
    const lineBytes = Math.max(USUAL_LINE_BYTES, this.stage.longestLine + 1);
    return `read_csv([${paths.map(pathLiteral).join(", ")}], columns = {${columns.join(", ")}}, auto_detect = false,
      header = false, delim = '\t', quote = '', escape = '', new_line = '\\n', null_padding = true,
      hive_partitioning = false, max_line_size = ${lineBytes}, buffer_size = ${4 * lineBytes})`;
  }
}

function selectList(staged: readonly StagedColumn[]): string {
  return [PART, ROW, ...staged.map(({ column, value }) => `${value} AS ${quoteName(column.name)}`)].join(", ");
}
