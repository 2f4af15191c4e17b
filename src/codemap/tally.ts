/** A score for each key, with the subject that contributed the most to it. */
export class Tally<Key> {
  readonly #entries = new Map<Key, { value: number; largest: number; subject: string | null }>();

  add(key: Key, value: number, subject: string | null = null): void {
    this.#put(key, this.of(key) + value, value, subject);
  }

  /** Keeps the largest amount alone. */
  raise(key: Key, value: number, subject: string | null = null): void {
    this.#put(key, Math.max(this.of(key), value), value, subject);
  }

  of(key: Key): number {
    return this.#entries.get(key)?.value ?? 0;
  }

  subjectOf(key: Key): string | null {
    return this.#entries.get(key)?.subject ?? null;
  }

  keys(): Key[] {
    return [...this.#entries.keys()];
  }

  /** Changes every amount in place. */
  scale(change: (value: number) => number): this {
    for (const entry of this.#entries.values()) entry.value = change(entry.value);
    return this;
  }

  #put(key: Key, total: number, part: number, subject: string | null): void {
    if (!(part > 0)) return;
    const entry = this.#entries.get(key);
    if (entry && entry.largest >= part) entry.value = total;
    else this.#entries.set(key, { value: total, largest: part, subject });
  }
}

/** Returns the items with the highest positive scores, highest first. */
export function best<T>(items: Iterable<T>, measure: (item: T) => number, count: number): T[] {
  return Array.from(items, (item) => ({ item, value: measure(item) }))
    .filter(({ value }) => value > 0)
    .sort((a, b) => b.value - a.value)
    .slice(0, count)
    .map(({ item }) => item);
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
