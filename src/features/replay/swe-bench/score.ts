import { z } from 'zod';
import { UsageError } from '../../../lib/usage-error.ts';
import { type Spent, total } from '../journal.ts';
import { instanceIdSchema } from './instances.ts';
import type { Prediction } from './predictions.ts';
import { parseJson } from './rows.ts';

/** The normal distribution's quantile for a two-sided interval of 95%. */
const Z = 1.96;
const GROUPS = ['proven', 'unproven', 'undelivered', 'no patch', 'all'] as const;

const ids = z.array(instanceIdSchema);
const reportSchema = z.object({ resolved_ids: ids, unresolved_ids: ids, error_ids: ids });
export type Report = z.infer<typeof reportSchema>;

export interface ScoreRow {
  readonly proof: (typeof GROUPS)[number];
  readonly resolved: number;
  readonly unresolved: number;
  /** Wilson's 95% interval for the share that is resolved. Null for an empty row. */
  readonly interval: readonly [low: number, high: number] | null;
}

export interface Score {
  readonly table: readonly ScoreRow[];
  /** The patches that the harness could not apply or test. They count as unresolved, as they do in its own figure. */
  readonly harness_errors: number;
  /** The predictions that are in no row: those that are not finished, and the patches that the report lacks. */
  readonly not_counted: number;
  readonly spend: Spent;
}

export function parseReport(text: string, file: string): Report {
  const { data } = reportSchema.safeParse(parseJson(text));
  if (data) return data;
  throw new UsageError(`${file} is not the harness's report of a whole run. Give --report its MODEL.RUN_ID.json.`);
}

/** Sets what Redgreen said of each patch against what the hidden tests found. */
export function score(predictions: readonly Prediction[], report: Report): Score {
  const resolved = new Set(report.resolved_ids);
  const tested = new Set([...resolved, ...report.unresolved_ids, ...report.error_ids]);
  const patched = new Set(predictions.filter(({ model_patch }) => model_patch).map(({ instance_id }) => instance_id));
  const [stranger] = [...tested].filter((id) => !patched.has(id));
  if (stranger) {
    throw new UsageError(`The report scores ${stranger}, which has no patch in these predictions. Score them again.`);
  }
  const counted = predictions.filter(
    ({ status, instance_id, model_patch }) => status === 'finished' && (!model_patch || tested.has(instance_id)),
  );
  const table = GROUPS.map((group) => {
    const members = counted.filter(({ proof }) => group === 'all' || group === (proof ?? 'no patch'));
    const hits = members.filter(({ instance_id }) => resolved.has(instance_id)).length;
    return { proof: group, resolved: hits, unresolved: members.length - hits, interval: wilson(hits, members.length) };
  });
  return {
    table,
    harness_errors: report.error_ids.length,
    not_counted: predictions.length - counted.length,
    spend: total(predictions.map(({ spend }) => spend)),
  };
}

function wilson(hits: number, trials: number): ScoreRow['interval'] {
  if (trials === 0) return null;
  const centre = (hits + Z ** 2 / 2) / (trials + Z ** 2);
  const margin = (Z * Math.sqrt((hits * (trials - hits)) / trials + Z ** 2 / 4)) / (trials + Z ** 2);
  return [Math.max(0, centre - margin), Math.min(1, centre + margin)];
}
