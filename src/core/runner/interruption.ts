import type { Event } from '../pipeline/apply.ts';

/** The abort reason with which the runner ends the running stages. */
export class Interruption extends Error {
  override readonly name = 'Interruption';
  /** The event to record once the stages have ended. Null when this worker only has to release the task. */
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
