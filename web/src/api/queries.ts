import { keepPreviousData, QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use, useEffect, useRef } from "react";
import type { Status } from "../../../src/server/api.js";
import { get, post, type Query } from "./client.js";
import { token } from "./token.js";

const POLL_MS = { running: 500, idle: 2000 };

/** Queries under this key are fetched again whenever a run or a decision changes anything. */
const LIVE = "live";

// The server is usually on this machine, where having no network does not matter.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: Number.POSITIVE_INFINITY, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export function refresh(): Promise<void> {
  return queries.invalidateQueries({ predicate: ({ queryKey }) => [LIVE, "status"].includes(queryKey[0] as string) });
}

/** `paged` keeps the last page on screen until the next has come. */
export function useGet<Reply>(path: string, query: Query = {}, paged: boolean = false): UseQueryResult<Reply> {
  return useQuery({
    queryKey: [LIVE, path, query],
    queryFn: () => get<Reply>(path, query),
    placeholderData: paged ? keepPreviousData : undefined,
  });
}

/** For the reads that are posted. */
export function usePost<Reply>(path: string, body: object): UseQueryResult<Reply> {
  return useQuery({
    queryKey: [LIVE, path, body],
    queryFn: () => post<Reply>(path, body),
    placeholderData: keepPreviousData,
  });
}

export function usePolledStatus(): UseQueryResult<Status> {
  const polled = useQuery({
    queryKey: ["status", token.use()],
    queryFn: () => get<Status>("status"),
    refetchInterval: ({ state }) => (state.data?.running ? POLL_MS.running : POLL_MS.idle),
    refetchOnWindowFocus: "always",
  });
  const { latest, decisions, steps } = polled.data ?? {};
  const version = JSON.stringify([latest?.run, latest?.status, steps?.[0]?.run, decisions, polled.isError]);
  const seen = useRef<string>(undefined);
  useEffect(() => {
    if (!polled.data) return;
    if (seen.current !== undefined && seen.current !== version) void queries.invalidateQueries({ queryKey: [LIVE] });
    seen.current = version;
  }, [version, polled.data]);
  return polled;
}

export const StatusContext = createContext<Status | undefined>(undefined);

export function useStatus(): Status {
  return use(StatusContext) as Status;
}
