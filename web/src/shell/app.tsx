import "./shell.css";
import { KeyRound, MapPinOff } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useRef } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { problemOf } from "../api/client.js";
import { StatusContext, usePolledStatus } from "../api/queries.js";
import { Button } from "../ui/button.js";
import { Notice } from "../ui/notice.js";
import { Blank, Boundary, Loaded, Loading } from "../ui/states.js";
import { Toasts } from "../ui/toast.js";
import { Page } from "./page.js";
import { Sidebar } from "./sidebar.js";
import { StewardDialog } from "./steward.js";

const Runs = lazy(() => import("../pages/runs/runs-page.js"));
const Lineage = lazy(() => import("../pages/lineage/lineage-page.js"));
const Review = lazy(() => import("../pages/review/review-page.js"));
const Entities = lazy(() => import("../pages/entities/entities-page.js"));
const Entity = lazy(() => import("../pages/entity/entity-page.js"));
const Decisions = lazy(() => import("../pages/decisions/decisions-page.js"));
const Model = lazy(() => import("../pages/model/model-page.js"));

function Pages(): ReactNode {
  return (
    <Switch>
      <Route path="/">
        <Redirect to="/runs" replace />
      </Route>
      <Route path="/runs/:run?" component={Runs} />
      <Route path="/lineage" component={Lineage} />
      <Route path="/review" component={Review} />
      <Route path="/entities" component={Entities} />
      <Route path="/entities/:reference" component={Entity} />
      <Route path="/decisions" component={Decisions} />
      <Route path="/model" component={Model} />
      <Route>
        <Page title="Not found">
          <Blank icon={MapPinOff} title="There is no page at this address">
            Choose one from the menu.
          </Blank>
        </Page>
      </Route>
    </Switch>
  );
}

function Shell({ trouble }: { readonly trouble: Error | null }): ReactNode {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);
  // A move between pages loads nothing, so the browser would leave the focus and the scroll where they were.
  useEffect(() => {
    if (shownPath.current !== path && shownPath.current !== "/") main.current?.focus({ preventScroll: true });
    shownPath.current = path;
    scrollTo(0, 0);
  }, [path]);
  return (
    <div className="shell">
      <Button className="skip-link" onClick={() => main.current?.focus()}>
        Skip to the page
      </Button>
      <Sidebar />
      <main ref={main} className="page stack" tabIndex={-1}>
        {trouble && (
          <Notice tone="bad" role="alert" title="This page may be out of date.">
            {trouble.message}
          </Notice>
        )}
        <Boundary key={path.split("/")[1]}>
          <Suspense fallback={<Loading />}>
            <Pages />
          </Suspense>
        </Boundary>
      </main>
      <StewardDialog />
      <Toasts />
    </div>
  );
}

function Locked(): ReactNode {
  return (
    <Blank icon={KeyRound} tone="info" title="Open the dashboard from its link">
      The link holds the key to this data, and changes each time the dashboard starts. Ask whoever runs Onefold for the
      latest one: <code>onefold ui</code> prints it.
    </Blank>
  );
}

export function App(): ReactNode {
  const status = usePolledStatus();
  const locked = problemOf(status.error)?.code === "unauthorized";
  if (status.data && !locked) {
    return (
      <StatusContext value={status.data}>
        <Shell trouble={status.error} />
      </StatusContext>
    );
  }
  return (
    <main className="locked">
      <title>Onefold</title>
      <h1 className="spoken">Onefold</h1>
      {locked ? <Locked /> : <Loaded query={status}>{() => null}</Loaded>}
    </main>
  );
}
