/** A small seeded generator (xorshift), so that made-up data is the same on every machine. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 2_654_435_761) || 1;
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  /** A whole number from `low` to `high`, both included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }

  digits(count: number): string {
    return String(this.between(0, 10 ** count - 1)).padStart(count, "0");
  }

  /** A date in these years, as YYYY-MM-DD. */
  date(firstYear: number, lastYear: number): string {
    const twoDigits = (highest: number): string => String(this.between(1, highest)).padStart(2, "0");
    return `${this.between(firstYear, lastYear)}-${twoDigits(12)}-${twoDigits(28)}`;
  }

  /** The text with one slip of the fingers after its first character. */
  mistype(text: string, keys: string = "aeilnorstu"): string {
    if (text.length < 3) return text;
    const characters = [...text];
    const at = this.between(1, characters.length - 2);
    const slip = this.pick([[], [characters[at], this.pick([...keys])], [this.pick([...keys])], undefined]);
    if (slip) characters.splice(at, 1, ...slip);
    else characters.splice(at, 2, characters[at + 1], characters[at]);
    return characters.join("");
  }

  shuffle<T>(items: T[]): T[] {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.between(0, last);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }
}
