import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { type ReplayResult, type ReplayRun, replayResultSchema } from './types.ts';

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), key: z.string(), usd: z.number().nullable(), tokens: z.number() }),
  z.object({ type: z.literal('result'), key: z.string(), result: replayResultSchema }),
  z.object({ type: z.literal('reset'), key: z.string() }),
]);
type JournalLine = z.infer<typeof lineSchema>;

export type Spent = Pick<ReplayResult, 'usd' | 'tokens'>;
type Run = Omit<ReplayRun, 'result'>;

/** An append-only file of the spend and the verdicts of one repository's replays. A crash loses at most one line. */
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

  /** The total includes runs that ended early. */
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

  async #add(entry: JournalLine): Promise<void> {
    this.#apply(entry);
    await mkdir(dirname(this.#file), { recursive: true, mode: 0o700 });
    // The line break comes first, to end any partial line that a crash left.
    await appendFile(this.#file, `\n${JSON.stringify(entry)}`, { flush: true });
  }

  #apply(entry: JournalLine): void {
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

/** A stored result is reused only for the same issue text and settings. A replay ignores `push_approval`. */
function keyOf({ commit: { base, fix, issue, settings }, model, learnings }: Run): string {
  const conditions = JSON.stringify([base, fix, issue, { ...settings, push_approval: 'never' }, model, learnings]);
  return createHash('sha256').update(conditions).digest('hex').slice(0, 32);
}

function parse(line: string): JournalLine | null {
  try {
    return lineSchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}
