import type { WritePolicy } from '../../agent/tools/paths.ts';
import type { Sandbox } from '../../sandbox/types.ts';

/** Where a conversation's tools work. */
export interface Workplace {
  readonly sandbox: Sandbox;
  /** Absent in a stage that only reads. */
  readonly policy?: WritePolicy;
}
