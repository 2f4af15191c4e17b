import { readFile } from 'node:fs/promises';

export interface Limits {
  /** The largest file that a command may write. */
  readonly fileBytes: number;
  /** Processes and threads. When Redgreen runs as root, all boxes count together. */
  readonly processes: number;
  /** Writable memory of each process. A limit on address space would break WebAssembly and the JVM. */
  readonly memoryBytes: number;
  /** The size of `/tmp` and of `/dev/shm`, which live in memory. */
  readonly temporaryBytes: number;
}

const GIB = 1024 ** 3;

export const DEFAULT_LIMITS: Limits = {
  fileBytes: 4 * GIB,
  processes: 4096,
  memoryBytes: 8 * GIB,
  temporaryBytes: 2 * GIB,
};

/** The options for `prlimit`, which fails rather than raise a limit that this process already has. */
export async function prlimitOptions(limits: Limits): Promise<string[]> {
  const rows = (await readFile('/proc/self/limits', 'utf8')).split('\n').map((row) => row.split(/ {2,}/));
  const atMost = (wanted: number, title: string): number => {
    const hard = Number(rows.find(([name]) => name === title)?.[2]);
    return Number.isNaN(hard) ? wanted : Math.min(hard, wanted);
  };
  return [
    '--core=0',
    `--fsize=${atMost(limits.fileBytes, 'Max file size')}`,
    `--nproc=${atMost(limits.processes, 'Max processes')}`,
    `--data=${atMost(limits.memoryBytes, 'Max data size')}`,
  ];
}
