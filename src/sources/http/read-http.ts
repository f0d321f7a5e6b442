import { OnefoldError } from "../../core/errors.js";
import type { HttpSpec } from "../../core/pipeline/http-schema.js";
import type { Secrets } from "../../core/secrets.js";
import { WHOLE } from "../json/find-records.js";
import { JsonStream } from "../json/json-stream.js";
import { readDocument } from "../json/read-document.js";
import { readLines } from "../json/read-lines.js";
import type { RecordStage } from "../json/record-stage.js";
import { sourceTable } from "../json/source-table.js";
import { StageLoader } from "../json/stage-loader.js";
import type { SourceReader } from "../source.js";
import { Client } from "./client.js";
import { PageGuard } from "./page-guard.js";
import { paginatorOf } from "./paginators/choose.js";
import type { Page, Paginator } from "./paginators/paginator.js";
import { excerpt, type Reply, valueAt } from "./reply.js";
import { firstRequest, type PageRequest } from "./request.js";
import { withWatermark } from "./watermark.js";

/** Many APIs, and all of GraphQL, report a failure in the body of a 200. */
function refuseErrorBody(reply: Reply, records: string | undefined, secrets: Secrets): void {
  const isFilled = (value: unknown): boolean =>
    (typeof value === "object" && value !== null
      ? Object.keys(value).length > 0
      : typeof value === "string" && value !== "") || value === true;
  const hasError = ["error", "errors"].some((key) => key !== records?.split(".")[0] && isFilled(valueAt(reply, key)));
  const saysNo = ["ok", "success"].some((key) => valueAt(reply, key) === false);
  if (records === WHOLE || !(hasError || saysNo)) return;
  throw new OnefoldError("io", `${reply.name} answered with an error: ${excerpt(reply.text, secrets)}.`);
}

/** Stages a reply's records, and returns their path. */
async function stageReply({ name, text, body }: Reply, stage: RecordStage, records?: string): Promise<string> {
  if (body !== undefined) return readDocument({ name, open: () => [text] }, stage, records);
  await JsonStream.over([text], stage.scanner, name, (stream) => readLines(stream, stage));
  return records ?? WHOLE;
}

async function settleDoubt(paginator: Paginator, last: Page, client: Client, guard: PageGuard): Promise<void> {
  const doubt = paginator.doubt?.(last);
  // An API that has no such page may refuse it in any way.
  const reply = doubt && (await client.get(doubt.request, last.reply.name, 0).catch(() => undefined));
  if (reply && guard.hasNewRecords(reply, last.recordsPath)) throw new OnefoldError("data", doubt.message);
}

export const readHttp: SourceReader = async (node, context, since) => {
  const { plan } = context;
  const written = node.spec.http as HttpSpec;
  const spec = node.spec.incremental ? withWatermark(written, since) : written;
  // As the pipeline writes it, and without user or query, the address holds nothing from the environment.
  const address = (plan.template.sources[node.name].http as HttpSpec).url.replace(/(?<=\/\/)[^/]*@|\?.*/g, "");
  const start = firstRequest(spec);
  const paginator = paginatorOf(spec.paginate, start);
  const client = new Client(spec, start.url, context, node.name);
  const guard = new PageGuard(spec.paginate);
  const loader = new StageLoader(node, context);
  const { stage } = loader;

  let page: Page | undefined;
  let request: PageRequest | undefined = paginator.first;
  do {
    const number: number = (page?.number ?? 0) + 1;
    guard.asking(request, number);
    const reply = await client.get(request, spec.paginate ? `Page ${number} of ${address}` : address);
    const records = spec.records ?? node.spec.records;
    refuseErrorBody(reply, records, plan.secrets);
    const before = stage.row;
    const recordsPath: string = await stageReply(reply, stage, page?.recordsPath ?? records);
    if (spec.paginate && !records && recordsPath === WHOLE && reply.body && !Array.isArray(reply.body)) {
      const remedy = `Set records to where they would be, or to "${WHOLE}" if each reply is one record.`;
      throw new OnefoldError(
        "data",
        `${reply.name} has no array of records: ${excerpt(reply.text, plan.secrets)}. ${remedy}`,
      );
    }
    page = { request, reply, recordsPath, number, count: stage.row - before, fetched: stage.row };
    guard.received(page);
    request = reply.text === "" ? undefined : paginator.next(page);
  } while (request && !context.checking);

  if (!request && !guard.finish(page)) await settleDoubt(paginator, page, client, guard);
  return sourceTable(loader, context.local);
};
