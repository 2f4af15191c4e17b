export const page = (fields) => ({
  ...{ name: 'billing', instructions: 'Use cents.', words: [], labels: [], paths: [], kinds: [], stages: [] },
  ...fields,
});

/** A merged task that ended on that day of January. */
export function pastTask(day, title, fields = {}) {
  const at = new Date(Date.UTC(2026, 0, day)).toISOString();
  return {
    ...{ taskId: `task-${day}`, repositoryId: 'shop', accountId: 'acme', thread: `thread-${day}`, kind: 'fix' },
    ...{ isFollowUp: false, fromOutsider: false, labels: ['bug'], title, body: '', base: null, status: 'succeeded' },
    ...{ isProven: true, stages: [], subject: null, paths: [], attempts: 1, escalations: 0, mishaps: [], model: null },
    ...{ specialist: null, usd: 1, tokens: 1, minutes: 1, pull: day, head: null, startedAt: at, endedAt: at },
    prOutcome: { outcome: 'merged', head: 'abc', edits: [], byWriter: true, at },
    ...fields,
  };
}
