import { rm } from 'node:fs/promises';
import type { Logger } from 'pino';
import { z } from 'zod';
import { replaceFile } from '../../config/env-file.ts';
import { readTextFile } from '../../config/text-file.ts';

const draftSchema = z.object({
  /** Authenticates GitHub's callback. */
  state: z.string().min(32),
  /** Where the operator's browser sees this server. */
  origin: z.string(),
  /** The accepted form, as a query string. */
  form: z.string(),
});
export type Draft = z.infer<typeof draftSchema>;

/**
 * Keeps what GitHub's callback needs across a restart. It holds the model's key, so it is a private file and not in the
 * database. Set-up works without it, as in a read-only folder, so a failure is only logged.
 */
export class DraftFile {
  readonly #path: string;
  readonly #log: Logger;

  constructor(path: string, log: Logger) {
    this.#path = path;
    this.#log = log;
  }

  read(): Draft | null {
    try {
      return draftSchema.nullable().parse(JSON.parse(readTextFile(this.#path, this.#path) ?? 'null'));
    } catch {
      // The error is left out, because it can quote the file.
      this.#log.warn(`${this.#path} cannot be read, so set-up starts again.`);
      return null;
    }
  }

  async write(draft: Draft): Promise<void> {
    await replaceFile(this.#path, JSON.stringify(draft)).catch((error: unknown) =>
      this.#log.warn({ err: error }, `${this.#path} cannot be written. Do not restart until set-up has ended.`),
    );
  }

  async delete(): Promise<void> {
    await rm(this.#path, { force: true }).catch((error: unknown) =>
      this.#log.warn({ err: error }, `${this.#path} is no longer needed, and can hold a key. Delete it.`),
    );
  }
}
