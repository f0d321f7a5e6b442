import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { StepOverview } from "../../../../src/app/project/results.js";
import { plural } from "../../../../src/core/words.js";
import { EntityTable } from "../../records/entity-table.js";
import { SearchBox, useSearch } from "../../records/search.js";
import { StepPage } from "../../shell/step.js";
import { DownloadButton } from "../../ui/download-button.js";
import { Pager } from "../../ui/pager.js";
import { shared } from "../../ui/shared.js";
import { Blank, Loaded } from "../../ui/states.js";
import { Tabs } from "../../ui/tabs.js";
import { Lookup } from "./lookup.js";

const PAGE_SIZE = 20;

/** It outlives the page, for the way back from an entity, and stays out of the address and so of the history. */
const lastSearch = shared({ text: "", offset: 0 });

function Results({ step }: { readonly step: StepOverview }): ReactNode {
  const { text, offset } = lastSearch.use();
  const found = useSearch(step.step, text, PAGE_SIZE, offset);
  return (
    <>
      <div className="toolbar">
        <SearchBox value={text} onChange={(typed) => lastSearch.set({ text: typed, offset: 0 })} />
        <div className="row">
          <span className="muted">
            {plural(step.entities, "entity", "entities")} from {plural(step.records, "record")}
          </span>
          <DownloadButton path={`tables/${step.step}`} query={{}} name={step.step} />
        </div>
      </div>
      <Loaded query={found}>
        {({ entities, more }) => (
          <>
            <p className="spoken" role="status">
              {more && "More than"} {plural(offset + entities.length, "entity", "entities")} found
            </p>
            {entities.length > 0 ? (
              <EntityTable label="Entities" entities={entities} step={step} />
            ) : (
              <Blank icon={SearchX} title="Nothing was found">
                No record holds all of those words. Try fewer words, or use “Check new details”, which allows for slips.
              </Blank>
            )}
            <Pager
              things="entities"
              offset={offset}
              size={PAGE_SIZE}
              total={offset + entities.length}
              more={more}
              onMove={(moved) => lastSearch.set({ text, offset: moved })}
            />
          </>
        )}
      </Loaded>
    </>
  );
}

export default function EntitiesPage(): ReactNode {
  return (
    <StepPage title="Entities" lead="One entry for each person or company, built from all of their records.">
      {(step) => (
        <div className="card">
          <Tabs
            label="Ways to find an entity"
            tabs={[
              { title: "Search", content: <Results step={step} /> },
              { title: "Check new details", content: <Lookup step={step} /> },
            ]}
          />
        </div>
      )}
    </StepPage>
  );
}
