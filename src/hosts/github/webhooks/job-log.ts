import { masked } from '../../../lib/mask.ts';
import { spellOut, withoutColours } from '../../../lib/text.ts';
import { headAndTail } from '../../../messages/text.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/faults.ts';

/** A log can run to gigabytes. Only its end is kept. */
const MAX_KEPT_BYTES = 4 * 1024 * 1024;
const MAX_STEP_CHARACTERS = 140_000;
const MAX_SHOWN_BYTES = 7000;
const TIME_STAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm;

export interface Job {
  readonly id: number;
  readonly name: string;
}

/** What a coder needs of a failed job's log. */
export async function logOf({ api, ref }: Repository, { id, name }: Job, secrets: readonly string[]): Promise<string> {
  const download = { ...ref, job_id: id, request: { parseSuccessResponseBody: false } };
  const body: unknown = (await orNull(api.actions.downloadJobLogsForWorkflowRun(download), 404, 410))?.data;
  const log = body instanceof ReadableStream ? failingPart(await tailOf(body), secrets) : 'Its log is gone.';
  return `Job "${name}" failed:\n${log}`;
}

async function tailOf(stream: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    while (size > MAX_KEPT_BYTES && chunks.length > 1) size -= chunks.shift()?.length ?? 0;
  }
  return Buffer.concat(chunks).toString();
}

/** The step that led up to the last error, without time stamps. The clean-up that follows it tells nothing. */
export function failingPart(log: string, secrets: readonly string[]): string {
  const error = log.lastIndexOf('##[error]');
  const end = error === -1 ? log.length : log.indexOf('\n', error) + 1 || log.length;
  const lines = withoutColours(log.slice(Math.max(end - MAX_STEP_CHARACTERS, 0), end))
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(TIME_STAMP, '');
  const step = lines.slice(Math.max(lines.lastIndexOf('##[group]Run '), 0));
  return headAndTail(spellOut(masked(step, secrets)), MAX_SHOWN_BYTES);
}
