export interface Limits {
  /** The largest file that a command may write. */
  readonly fileBytes: number;
  /** All that a box holds beyond an overlaid snapshot. */
  readonly diskBytes: number;
  /** A command's processes and threads. */
  readonly processes: number;
  /** All that a command may print, of which only a little is kept. */
  readonly outputBytes: number;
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
/**
 * How far past its limit a command can fork before it is next counted. There the kernel refuses; under bubblewrap, when
 * Redgreen runs as root, it counts all boxes together.
 */
export const PROCESS_HEADROOM = 1024;
/** The exit code of a command that was ended at a limit, as a shell reports SIGKILL. */
export const KILLED = 137;

export const DEFAULT_LIMITS: Limits = {
  fileBytes: 4 * GIB,
  diskBytes: 10 * GIB,
  processes: 4096,
  outputBytes: GIB,
  memoryBytes: 8 * GIB,
  temporaryBytes: 2 * GIB,
  cpus: 4,
};

export function gigabytes(bytes: number): number {
  return Number((bytes / GIB).toPrecision(3));
}
