/** Whole lines of a source file that exist only for its tests. They count from 0, and `end` is not among them. */
export interface TestBlock {
  /** The item that encloses it. Empty at the top of the file. */
  readonly scope: string;
  /** With the scope, this tells it from the file's other blocks, and finds it in another version of the file. */
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

export interface TestOutline {
  /** In the file's order. They do not overlap. */
  readonly blocks: readonly TestBlock[];
  /** For each scope below the top, the line that closes it. */
  readonly scopeEnds: ReadonlyMap<string, number>;
}

/** For a language that keeps tests in the same file as the code. */
export interface InlineTests {
  /** Whether a file that is not a test file could hold tests. */
  mayBeIn(path: string): boolean;
  /** A file that is too large to parse has no blocks. */
  outline(path: string, bytes: Uint8Array): Promise<TestOutline>;
}
