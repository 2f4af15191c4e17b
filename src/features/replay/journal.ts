import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { type ReplayResult, type ReplayRun, replayResultSchema } from './types.ts';

const entrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), key: z.string(), usd: z.number().nullable(), tokens: z.number() }),
  z.object({ type: z.literal('result'), key: z.string(), result: replayResultSchema }),
  z.object({ type: z.literal('reset'), key: z.string() }),
]);
type Entry = z.infer<typeof entrySchema>;

export type Spent = Pick<ReplayResult, 'usd' | 'tokens'>;
type Run = Omit<ReplayRun, 'result'>;

/** What one repository's replays have spent and found. A line is added at a time, so a crash costs at most that line. */
export class Journal {
  readonly #file: string;
  readonly #results = new Map<string, ReplayResult>();
  readonly #spent = new Map<string, Spent[]>();

  private constructor(file: string) {
    this.#file = file;
  }

  static async open(file: string, warn: (message: string) => void): Promise<Journal> {
    const journal = new Journal(file);
    const lines = existsSync(file) ? (await readFile(file, 'utf8')).split('\n').filter((line) => line.trim()) : [];
    const entries = lines.flatMap((line) => parse(line) ?? []);
    if (entries.length < lines.length) warn(`Damaged lines in ${file} are skipped.`);
    for (const entry of entries) journal.#apply(entry);
    return journal;
  }

  resultOf(run: Run): ReplayResult | null {
    return this.#results.get(keyOf(run)) ?? null;
  }

  /** With the tries that were cut short. */
  spentOn(runs: readonly Run[]): Spent {
    return total(this.#callsOf(runs));
  }

  /** What counts toward a cap: every token, and the dollars of the calls whose price is known. */
  countedOn(runs: readonly Run[]): Spent {
    return total(this.#callsOf(runs).map(({ usd, tokens }) => ({ usd: usd ?? 0, tokens })));
  }

  #callsOf(runs: readonly Run[]): Spent[] {
    return runs.flatMap((run) => this.#spent.get(keyOf(run)) ?? []);
  }

  charge(run: Run, spent: Spent): Promise<void> {
    return this.#add({ type: 'call', key: keyOf(run), ...spent });
  }

  conclude(run: Run, result: ReplayResult): Promise<void> {
    return this.#add({ type: 'result', key: keyOf(run), result });
  }

  reset(run: Run): Promise<void> {
    return this.#add({ type: 'reset', key: keyOf(run) });
  }

  async #add(entry: Entry): Promise<void> {
    this.#apply(entry);
    await mkdir(dirname(this.#file), { recursive: true, mode: 0o700 });
    // The line break comes first, to end any line that a crash tore.
    await appendFile(this.#file, `\n${JSON.stringify(entry)}`, { flush: true });
  }

  #apply(entry: Entry): void {
    const { key } = entry;
    if (entry.type === 'result') this.#results.set(key, entry.result);
    else if (entry.type === 'call') this.#spent.set(key, [...(this.#spent.get(key) ?? []), entry]);
    else for (const map of [this.#results, this.#spent]) map.delete(key);
  }
}

export function total(amounts: readonly Spent[]): Spent {
  const isPriced = amounts.every(({ usd }) => usd !== null);
  return {
    usd: isPriced ? amounts.reduce((sum, { usd }) => sum + (usd ?? 0), 0) : null,
    tokens: amounts.reduce((sum, { tokens }) => sum + tokens, 0),
  };
}

/** A result stands only for the same text and settings. */
function keyOf({ commit: { base, fix, issue, settings }, model, learnings }: Run): string {
  const conditions = JSON.stringify([base, fix, issue, settings, model, learnings]);
  return createHash('sha256').update(conditions).digest('hex').slice(0, 32);
}

function parse(line: string): Entry | null {
  try {
    return entrySchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}
