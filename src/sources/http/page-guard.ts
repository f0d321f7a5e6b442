import { hash } from "node:crypto";
import { OnefoldError } from "../../core/errors.js";
import type { PaginateSpec } from "../../core/pipeline/http-schema.js";
import { formatCount, plural } from "../../core/words.js";
import { WHOLE } from "../json/find-records.js";
import { SET_PAGINATE } from "./paginators/choose.js";
import type { Page } from "./paginators/paginator.js";
import { statedTotal } from "./paging-signs.js";
import { countAt, type Reply, valueAt } from "./reply.js";
import type { PageRequest } from "./request.js";

const MOST_EMPTY_PAGES = 1000;

/** Tells pages apart by their records alone, as what surrounds them may hold the time or a request id. */
function fingerprint(reply: Reply, recordsPath: string): string | undefined {
  const records = recordsPath === WHOLE ? reply.body : valueAt(reply, recordsPath);
  const text = reply.body === undefined ? reply.text : JSON.stringify(records ?? []);
  return text === "" || text === "[]" ? undefined : hash("sha256", text, "base64");
}

/** Fails a read whose pages go round, never end, or add up to less than the API's own total. */
export class PageGuard {
  readonly #requests = new Map<string, number>();
  readonly #contents = new Map<string, number>();
  #emptyInARow = 0;
  #stated?: { path: string; total: number };

  constructor(private readonly settings: PaginateSpec | undefined) {}

  asking({ url, body, label = "the same link" }: PageRequest, number: number): void {
    const request = hash("sha256", JSON.stringify([url, body]), "base64");
    const earlier = this.#requests.get(request);
    if (earlier) {
      throw new OnefoldError(
        "io",
        `The pages go round: page ${number - 1} leads to ${label}, which was page ${earlier}. Check paginate.`,
      );
    }
    this.#requests.set(request, number);
  }

  received(page: Page): void {
    const { reply, number, count } = page;
    if (number === 1) this.#stated = this.#totalOf(page);
    this.#emptyInARow = count === 0 ? this.#emptyInARow + 1 : 0;
    if (this.#emptyInARow === MOST_EMPTY_PAGES) {
      throw new OnefoldError(
        "io",
        `${reply.name} is the last of ${formatCount(MOST_EMPTY_PAGES)} empty pages, with no end in sight. Check paginate.`,
      );
    }
    const content = this.settings && fingerprint(reply, page.recordsPath);
    if (!content) return;
    const earlier = this.#contents.get(content);
    if (earlier) {
      throw new OnefoldError(
        "io",
        `${reply.name} repeats the records of page ${earlier}. Check that paginate names the API's own parameter, and where its pages end.`,
      );
    }
    this.#contents.set(content, number);
  }

  hasNewRecords(reply: Reply, recordsPath: string): boolean {
    const content = fingerprint(reply, recordsPath);
    return content !== undefined && !this.#contents.has(content);
  }

  /** Returns whether a stated total bears out that every record came. */
  finish({ fetched }: Page): boolean {
    if (!this.#stated) return false;
    const { path, total } = this.#stated;
    if (fetched >= total) return fetched === total;
    const remedy = this.settings
      ? "Check paginate, or run again if records were being deleted. If that is no count of these records, set paginate.total to false."
      : SET_PAGINATE;
    throw new OnefoldError(
      "data",
      `The API gave ${plural(fetched, "record")}, but its ${path} is ${formatCount(total)}. ${remedy}`,
    );
  }

  #totalOf(page: Page): { path: string; total: number } | undefined {
    const path = this.settings?.type === "none" ? false : this.settings?.total;
    if (path === false || page.reply.text === "") return undefined;
    return path ? { path, total: countAt(page.reply, path, "total") } : statedTotal(page);
  }
}
