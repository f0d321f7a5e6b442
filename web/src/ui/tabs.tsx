import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { formatCount } from "../../../src/core/words.js";
import { Badge, type Tone } from "./notice.js";

export interface Tab {
  readonly title: string;
  readonly count?: number;
  readonly tone?: Tone;
  readonly content: ReactNode;
}

const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs({ label, tabs }: { readonly label: string; readonly tabs: readonly Tab[] }): ReactNode {
  const id = useId();
  const [chosen, choose] = useState<string>();
  const current = tabs.find(({ title }) => title === chosen) ?? tabs[0];

  function move(event: KeyboardEvent<HTMLElement>): void {
    if (!MOVES[event.key]) return;
    const next = (tabs.indexOf(current) + MOVES[event.key] + tabs.length) % tabs.length;
    choose(tabs[next].title);
    (event.currentTarget.children[next] as HTMLElement).focus();
  }

  return (
    <>
      <div className="tabs" role="tablist" aria-label={label} onKeyDown={move}>
        {tabs.map((tab) => (
          <button
            key={tab.title}
            type="button"
            role="tab"
            aria-selected={tab === current}
            aria-controls={id}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => choose(tab.title)}
          >
            {tab.title} {tab.count !== undefined && <Badge tone={tab.tone}>{formatCount(tab.count)}</Badge>}
          </button>
        ))}
      </div>
      <div key={current.title} id={id} role="tabpanel" aria-label={current.title}>
        {current.content}
      </div>
    </>
  );
}
