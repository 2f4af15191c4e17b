import type { Event } from '../pipeline/apply.ts';

/** Why the stages that are running must end now. It is the reason of their abort signal. */
export class Interruption extends Error {
  override readonly name = 'Interruption';
  /** What to record once they have ended. Null when this worker only has to release the task. */
  readonly event: Event | null;

  constructor(event: Event | null) {
    super('The task was interrupted.');
    this.event = event;
  }
}

/** Another worker has taken the task, so this one may neither save nor publish. */
export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}
