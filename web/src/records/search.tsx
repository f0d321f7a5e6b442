import type { UseQueryResult } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { SearchResult } from "../../../src/app/project/results.js";
import { usePost } from "../api/queries.js";

const TYPING_PAUSE_MS = 200;

/** Searches once the typing pauses. */
export function useSearch(
  step: string,
  typed: string,
  limit: number,
  offset: number = 0,
): UseQueryResult<SearchResult> {
  const [text, setText] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setText(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return usePost<SearchResult>("search", { step, text: text.trim(), limit, offset });
}

interface Props {
  readonly value: string;
  readonly onChange: (text: string) => void;
}

export function SearchBox({ value, onChange }: Props): ReactNode {
  return (
    <search className="search">
      <Search />
      <input
        className="input"
        type="search"
        aria-label="Search"
        placeholder="Search by name, id or any value"
        autoComplete="off"
        spellCheck={false}
        maxLength={200}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </search>
  );
}
