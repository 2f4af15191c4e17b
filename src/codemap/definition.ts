/** A block, such as Rust's `impl`, defines nothing itself and only lends its name to what it holds. */
export const KINDS = ['function', 'type', 'value', 'block'] as const;

/** Lines count from 1, and `to` is the last one. */
export interface Definition {
  readonly name: string;
  /** The class, type or function that it belongs to. */
  readonly owner: string | null;
  readonly kind: (typeof KINDS)[number];
  /** The line of its name. `from` may be earlier, where its comment starts. */
  readonly line: number;
  readonly from: number;
  readonly to: number;
}

export function qualifiedName({ owner, name }: Definition): string {
  return owner && owner !== name ? `${owner}.${name}` : name;
}
