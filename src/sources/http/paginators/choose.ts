import type { PaginateSpec } from "../../../core/pipeline/http-schema.js";
import { requireLast } from "../paging-signs.js";
import type { PageRequest } from "../request.js";
import { byCursor } from "./cursor.js";
import { byLink } from "./link.js";
import { byNext } from "./next.js";
import { byOffset } from "./offset.js";
import { byPage } from "./page.js";
import type { Paginator, PaginatorOf } from "./paginator.js";

type Type = PaginateSpec["type"];

const PAGINATORS: { [Each in Type]: PaginatorOf<Each> } = {
  page: byPage,
  offset: byOffset,
  cursor: byCursor,
  next: byNext,
  link: byLink,
  none: (_settings, request) => ({ first: request, next: () => undefined }),
};

export const SET_PAGINATE = "Set paginate to read every page, or to { type: none } to read only this one.";

export function paginatorOf(settings: PaginateSpec | undefined, request: PageRequest): Paginator {
  if (settings) return (PAGINATORS[settings.type] as PaginatorOf<Type>)(settings, request);
  return { first: request, next: (page) => void requireLast(page, SET_PAGINATE) };
}
