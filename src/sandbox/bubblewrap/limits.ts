import { readFile } from 'node:fs/promises';
import { type Limits, PROCESS_HEADROOM } from '../limits.ts';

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
    `--nproc=${atMost(limits.processes + PROCESS_HEADROOM, 'Max processes')}`,
    `--data=${atMost(limits.memoryBytes, 'Max data size')}`,
  ];
}
