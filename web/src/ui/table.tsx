import type { ReactNode } from "react";

export interface TableColumn<Item> {
  readonly title: string;
  readonly cell: (item: Item) => ReactNode;
  /** Numbers line up on the right, and prose wraps. */
  readonly kind?: "number" | "prose";
}

interface Props<Item> {
  readonly label: string;
  readonly columns: readonly TableColumn<Item>[];
  readonly items: readonly Item[];
  /** Needed where rows hold controls and can move. */
  readonly keyOf?: (item: Item, position: number) => string | number;
  readonly classOf?: (item: Item) => string | undefined;
}

export function Table<Item>({ label, columns, items, keyOf = (_, at) => at, classOf }: Props<Item>): ReactNode {
  // Two columns of the data can have one title.
  const keys = columns.map(({ title }, place) => `${place} ${title}`);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table
    <section className="scroller" aria-label={`${label} table`} tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            {columns.map(({ title, kind }, place) => (
              <th key={keys[place]} scope="col" className={kind}>
                {title || <span className="spoken">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item, position) => (
            <tr key={keyOf(item, position)} className={classOf?.(item)}>
              {columns.map(({ kind, cell }, place) => (
                <td key={keys[place]} className={kind}>
                  {cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
