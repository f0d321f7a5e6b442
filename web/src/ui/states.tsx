import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, LoaderCircle, type LucideIcon, RotateCw } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "./button.js";
import type { Tone } from "./notice.js";

interface BlankProps {
  readonly icon: LucideIcon;
  readonly tone?: Tone;
  readonly title: string;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

/** What stands where there is nothing to show: why, and what to do next. */
export function Blank({ icon: Icon, tone = "plain", title, action, children }: BlankProps): ReactNode {
  return (
    <div className={`blank ${tone}`}>
      <Icon />
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <p className="loading" role="status">
      <LoaderCircle className="spin" /> Loading…
    </p>
  );
}

function Failed({ error, retry }: { readonly error: Error; readonly retry: () => void }): ReactNode {
  const action = (
    <Button icon={RotateCw} onClick={retry}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <Blank icon={CircleAlert} tone="bad" title="This could not be shown" action={action}>
        {error.message}
      </Blank>
    </div>
  );
}

interface LoadedProps<Data> {
  readonly query: UseQueryResult<Data>;
  readonly children: (data: Data) => ReactNode;
}

/** Shows a query's data, or its progress, or its failure. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} retry={() => query.refetch()} /> : <Loading />;
}

/** Keeps a fault in one page from blanking the whole app. */
export class Boundary extends Component<{ readonly children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failed error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
