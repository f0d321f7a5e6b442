import type { Problem } from "../../../src/server/refusal.js";
import { token } from "./token.js";

export type Query = Readonly<Record<string, string | number | undefined>>;

/** The server's refusal. Any other error means that the server was not reached. */
export class ApiError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function problemOf(error: unknown): Problem | undefined {
  return error instanceof ApiError ? error.problem : undefined;
}

async function send(path: string, query: Query, init: RequestInit = {}): Promise<Response> {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  const headers = { Authorization: `Bearer ${token.get()}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}?${new URLSearchParams(given)}`, { ...init, headers }).catch(() => {
    throw new Error("The dashboard cannot be reached. Check your connection, or ask whoever runs it.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => {
    throw new Error(`The dashboard did not answer properly (status ${response.status}).`);
  });
  throw new ApiError(error);
}

export async function get<Reply>(path: string, query: Query = {}): Promise<Reply> {
  return (await send(path, query)).json();
}

export async function post<Reply>(path: string, body: object = {}): Promise<Reply> {
  return (await send(path, {}, { method: "POST", body: JSON.stringify(body) })).json();
}

/** A plain link cannot carry the token, so the file is fetched and then handed to the browser. */
export async function saveFile(path: string, query: Query, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await send(path, query)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
