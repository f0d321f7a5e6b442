import { tableSize } from "./arrays.js";

/** A map from well-mixed, non-zero 32-bit keys to 32-bit values, by open addressing. An absent key has the value 0. */
export class IntMap {
  /** Keys and values side by side. */
  entries: Int32Array;
  size = 0;
  private mask: number;

  constructor(expected: number) {
    this.entries = new Int32Array(2 * tableSize(expected));
    this.mask = this.entries.length - 2;
  }

  get(key: number): number {
    return this.entries[this.place(key) + 1];
  }

  /** Adds to the key's value and returns the sum. */
  add(key: number, amount: number): number {
    let at = this.place(key);
    if (this.entries[at] === 0) {
      if (++this.size * 4 > this.entries.length) {
        this.grow();
        at = this.place(key);
      }
      this.entries[at] = key;
    }
    this.entries[at + 1] += amount;
    return this.entries[at + 1];
  }

  private place(key: number): number {
    const { entries, mask } = this;
    let at = (key << 1) & mask;
    while (entries[at] !== key && entries[at] !== 0) at = (at + 2) & mask;
    return at;
  }

  private grow(): void {
    const old = this.entries;
    this.entries = new Int32Array(old.length * 4);
    this.mask = this.entries.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      const at = this.place(old[from]);
      this.entries[at] = old[from];
      this.entries[at + 1] = old[from + 1];
    }
  }
}
