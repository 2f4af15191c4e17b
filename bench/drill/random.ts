import { createHash } from 'node:crypto';

/** Seeded random numbers. Each topic has a stream of its own, so that the timing of one does not change another's draws. */
export class SeededRandom {
  readonly #seed: number;
  readonly #draws = new Map<string, number>();
  readonly #piles = new Map<string, number[]>();

  constructor(seed: number) {
    this.#seed = seed;
  }

  /** From 0 up to, but not including, `limit`. */
  below(topic: string, limit: number): number {
    const draw = this.#draws.get(topic) ?? 0;
    this.#draws.set(topic, draw + 1);
    return createHash('sha256').update(`${this.#seed} ${topic} ${draw}`).digest().readUInt32BE() % limit;
  }

  /**
   * Deals from a shuffled deck of `size`, in which all but `cards` are blank, and shuffles again when it is used up.
   * Unlike dice, a deck keeps its proportions in a short run too.
   */
  deal<Card>(topic: string, cards: readonly Card[], size: number): Card | null {
    const left = this.#piles.get(topic);
    const pile = left?.length ? left : Array.from({ length: size }, (_, place) => place);
    this.#piles.set(topic, pile);
    const [place = size] = pile.splice(this.below(topic, pile.length), 1);
    return cards[place] ?? null;
  }

  /** Deals from a deck with no blanks. */
  pick<Card extends object | string>(topic: string, cards: readonly Card[]): Card {
    const card = this.deal(topic, cards, cards.length);
    if (card === null) throw new RangeError(`There is no ${topic} to pick.`);
    return card;
  }
}
