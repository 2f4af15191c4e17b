/** The files of one git tree, read from the mirror and never from a checkout. */
export interface TreeFiles {
  /** Regular files, and then the targets of symbolic links inside the repository. No submodules. */
  readonly entries: readonly TreeFile[];
  /** Null when there is no such file. */
  read(path: string): Promise<Buffer | null>;
  /** Reads many files through one git process, in the order given. */
  readMany(files: readonly TreeFile[]): AsyncIterable<{ readonly file: TreeFile; readonly bytes: Buffer }>;
}

export interface TreeFile {
  readonly path: string;
  /** The git object id of its content. */
  readonly blob: string;
  readonly size: number;
  /** The path is a symbolic link or goes through one, so the file is also listed under its own path. */
  readonly isLinked?: true;
}
