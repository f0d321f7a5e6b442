/** What a JSON value is, as one bit, so that a field can note every kind that it has held. */
export const Kind = { null: 0, string: 1, escapedString: 2, number: 4, boolean: 8, array: 16 } as const;

/** One place in the records, such as `user.name`, and what has been found there. */
export class Field {
  /** The keys that lead here, joined by `__`. */
  readonly name: string;
  readonly depth: number;
  /** The key as the input spells it, between its quotes. */
  readonly spelling: Uint8Array;
  readonly children = new Map<string, Field>();
  /** Records mostly repeat their keys in order, so the last order seen predicts the next. */
  firstChild: Field | undefined = undefined;
  nextSibling: Field | undefined = undefined;
  /** Takes the value when one record has this key twice. */
  repeat: Field | undefined = undefined;

  /** Its place among the staged cells, or -1 until a record has had a value here. */
  slot = -1;
  /** The last record that had a value here. */
  record = -1;
  kinds = 0;
  /** The most digits that a number here has had before and after its point. */
  wholeDigits = 0;
  scale = 0;
  /** Every number has been a plain integer of 64 bits. */
  allIntegers = true;

  constructor(name = "", depth = 0, spelling: Uint8Array = new Uint8Array()) {
    this.name = name;
    this.depth = depth;
    this.spelling = spelling;
  }

  addChild(key: string, spelling: Uint8Array): Field {
    const child = new Field(this.depth === 0 ? key : `${this.name}__${key}`, this.depth + 1, spelling);
    this.children.set(key, child);
    return child;
  }

  /** The fields that are columns, with those of one object together. An object that is sometimes null is not one. */
  leaves(): Field[] {
    const below = [...this.children.values()].flatMap((child) => child.leaves());
    const isColumn = this.slot >= 0 && (this.kinds !== Kind.null || below.length === 0);
    return [...(isColumn ? [this] : []), ...(this.repeat?.leaves() ?? []), ...below];
  }
}
