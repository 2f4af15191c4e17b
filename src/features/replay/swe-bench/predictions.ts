import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../../lib/usage-error.ts';
import { instanceIdSchema } from './instances.ts';
import { parseRows } from './rows.ts';

/** The harness reads the first three fields, and ignores the others. */
const predictionSchema = z.object({
  instance_id: instanceIdSchema,
  model_name_or_path: z.string(),
  model_patch: z.string(),
  /** Only `finished` measures the model. The others mean an outage or a failed fetch, and are tried again. */
  status: z.enum(['finished', 'errored', 'unfetched']),
  /** `undelivered` is the last change of a task that stopped before its pull request. Null means no patch. */
  proof: z.enum(['proven', 'unproven', 'undelivered']).nullable(),
  /** Why nothing was delivered. */
  reason: z.string().nullable(),
  /** The files of the change that are not in the patch, because the hidden tests add files of the same names. */
  left_out: z.array(z.string()),
  /** Runs that ended in an error are included. `usd` is null when some call's price is not known. */
  spend: z.object({ usd: z.number().nullable(), tokens: z.number(), minutes: z.number() }),
  /** Hashes of the settings and the model, and of the commit and the issue. */
  conditions: z.string(),
});
export type Prediction = z.infer<typeof predictionSchema>;

export function parsePredictions(text: string, file: string): Prediction[] {
  const remedy = 'Give --predictions a file that `redgreen replay` wrote, or a new one.';
  return parseRows(text, predictionSchema, { file, remedy });
}

/** Replaces the file as a whole, because the harness fails on a partial or empty line. */
export async function writePredictions(file: string, predictions: Iterable<Prediction>): Promise<void> {
  const lines = Array.from(predictions, (prediction) => `${JSON.stringify(prediction)}\n`);
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(`${file}.partial`, lines, { flush: true });
    await rename(`${file}.partial`, file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`${file} cannot be written (${code}). Check the path, its permissions and the free space.`);
  }
}
