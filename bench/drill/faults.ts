export const FAULTS = [
  'worker killed',
  'server killed',
  'PostgreSQL restarted, fast',
  'PostgreSQL restarted, immediate',
  'delivery repeated',
  'delivery dropped',
  'delivery overtaken',
  'GitHub read failed',
  'GitHub write failed before its effect',
  'GitHub write failed after its effect',
  'git read failed',
  'git write failed before its effect',
  'git write failed after its effect',
  'GitHub lagged: tokens',
  'GitHub lagged: refs',
  'GitHub lagged: reads',
  'model call failed',
] as const;
export type Fault = (typeof FAULTS)[number];

/** How often each fault was really injected. */
export class FaultCounts {
  readonly counts = new Map<Fault, number>(FAULTS.map((fault) => [fault, 0]));

  record(fault: Fault): void {
    this.counts.set(fault, (this.counts.get(fault) ?? 0) + 1);
  }

  get total(): number {
    return this.counts.values().reduce((sum, count) => sum + count, 0);
  }

  get missing(): Fault[] {
    return FAULTS.filter((fault) => this.counts.get(fault) === 0);
  }
}
