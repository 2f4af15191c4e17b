import type { WritePolicy } from '../../agent/tools/paths.ts';
import type { Box } from '../../sandbox/types.ts';

/** Where a conversation's tools work. */
export interface Workplace {
  readonly box: Box;
  /** Absent in a stage that only reads. */
  readonly policy?: WritePolicy;
}
