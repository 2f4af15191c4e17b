/** Whether a process can do its work just now. */
export interface Vitals {
  /** Null when the database does not answer. */
  readonly isPaused: boolean | null;
  /** In the data folder. Null for a process that has none. */
  readonly freeBytes: number | null;
  /** What is wrong, each with its cure. Anyone may read these. */
  readonly faults: Readonly<Partial<Record<'database' | 'disk' | 'app', string>>>;
}
