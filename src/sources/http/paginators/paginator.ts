import type { PaginateSpec } from "../../../core/pipeline/http-schema.js";
import type { Reply } from "../reply.js";
import type { PageRequest } from "../request.js";

export interface Page {
  readonly request: PageRequest;
  readonly reply: Reply;
  readonly recordsPath: string;
  /** Pages fetched so far, with this one. */
  readonly number: number;
  /** Records in this page. */
  readonly count: number;
  /** Records fetched so far, with this page's. */
  readonly fetched: number;
}

export interface Paginator {
  readonly first: PageRequest;
  /** The request for the following page, unless this one is the last. */
  next(page: Page): PageRequest | undefined;
  /** A request that must bring no new records if every page has been read, and what to say if it does. */
  doubt?(last: Page): { request: PageRequest; message: string } | undefined;
}

/** Makes one type's paginator from its settings and the pipeline's own request. */
export type PaginatorOf<Type extends PaginateSpec["type"]> = (
  settings: Extract<PaginateSpec, { type: Type }>,
  request: PageRequest,
) => Paginator;
