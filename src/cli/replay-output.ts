import { type Campaign, type CampaignResult, standings, type Watcher } from '../features/replay/campaign.ts';
import { describeResult, describeRun, replayPreview, replaySummary } from '../features/replay/messages.ts';
import type { PastCommit, ReplayRun } from '../features/replay/types.ts';
import type { ProgressBar } from '../hosts/terminal/progress-bar.ts';
import { toPlainText } from '../hosts/terminal/screen.ts';

export function watcherFor(bar: ProgressBar): Watcher {
  return {
    onStart: (run, done) => bar.begin(done, describeRun(run)),
    onProgress: ({ steps }) => {
      const running = steps.filter(({ status }) => status === 'running').map(({ stage }) => stage);
      bar.note(running.join(', '));
    },
    onResult: (run, result) => bar.say(`${describeRun(run)}: ${toPlainText(describeResult(result))}`),
  };
}

function commitToJson({ fix, base, subject, text }: PastCommit): Record<string, unknown> {
  return { commit: fix, base, subject, text };
}

export function showResult({ contenders }: Campaign, { end, runs, spent }: CampaignResult, isJson: boolean): string {
  const table = standings(contenders, runs);
  if (!isJson) return replaySummary(table, spent, end);
  return JSON.stringify({
    status: end,
    table: table.map(({ falselyProven, ...row }) => ({ ...row, proven_but_failing: falselyProven })),
    runs: runs.map(({ commit, model, learnings, result }) => ({
      ...commitToJson(commit),
      model,
      learnings,
      ...(result ? { ...result, reason: result.reason && toPlainText(result.reason) } : { status: 'due' }),
    })),
    spend: spent,
  });
}

export function showPreview(
  { commits }: Campaign,
  runs: readonly ReplayRun[],
  checked: ReadonlyMap<string, string | null>,
  isJson: boolean,
): string {
  const faults = new Map([...checked].map(([fix, fault]) => [fix, fault && toPlainText(fault)]));
  if (!isJson) return replayPreview(commits, runs, faults);
  const cases = commits.map((commit) => ({
    ...commitToJson(commit),
    valid: faults.has(commit.fix) ? faults.get(commit.fix) === null : null,
    reason: faults.get(commit.fix) ?? null,
  }));
  return JSON.stringify({ cases });
}
