export interface Limits {
  /** The largest file that a command may write. */
  readonly fileBytes: number;
  /** All that a box holds beyond an overlaid snapshot. */
  readonly diskBytes: number;
  /** Processes and threads. Under bubblewrap, when Redgreen runs as root, all boxes count together. */
  readonly processes: number;
  /**
   * A container's memory; under bubblewrap, the writable memory of each process. A limit on address space would break
   * WebAssembly and the JVM.
   */
  readonly memoryBytes: number;
  /** The size of `/tmp` and of `/dev/shm`, which live in memory. */
  readonly temporaryBytes: number;
  /** Only containers have this limit. */
  readonly cpus: number;
}

const GIB = 1024 ** 3;

export const DEFAULT_LIMITS: Limits = {
  fileBytes: 4 * GIB,
  diskBytes: 10 * GIB,
  processes: 4096,
  memoryBytes: 8 * GIB,
  temporaryBytes: 2 * GIB,
  cpus: 4,
};
