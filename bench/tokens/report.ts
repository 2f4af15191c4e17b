import { type Usage, usageOf } from './price.ts';
import type { Recording } from './record.ts';

const MAX_RATIO = 0.6;
const AGENTS = ['current', 'release', 'bash'] as const;
type Agent = (typeof AGENTS)[number];

/** Prints the cost by case, by agent and by stage. Returns whether the target is met. */
export function report(byCase: ReadonlyMap<string, Readonly<Record<Agent, Recording>>>): boolean {
  const runs = [...byCase].flatMap(([name, recordings]) =>
    AGENTS.map((agent) => ({ name, agent, ...recordings[agent], usage: usageOf(recordings[agent].calls) })),
  );
  const usageBy = (agent: Agent): Usage[] => runs.filter((run) => run.agent === agent).flatMap(({ usage }) => usage);
  const ratioOver = (agent: Agent): number => total(usageBy('current')).priced / total(usageBy(agent)).priced;

  console.table(
    runs.map(({ name, agent, usage, proof, isSolved }) => ({ name, agent, ...total(usage), proof, isSolved })),
  );
  for (const agent of AGENTS) {
    const solved = runs.filter((run) => run.agent === agent && run.isSolved).length;
    console.log(`${agent}: ${solved} of ${byCase.size} pass the real fix's tests`);
    const stages = [...Map.groupBy(usageBy(agent), ({ stage }) => stage), ['all', usageBy(agent)] as const];
    console.table(Object.fromEntries(stages.map(([stage, usage]) => [stage, total(usage)])));
  }
  console.log(`Priced tokens over the release: ${ratioOver('release').toFixed(2)} (at most ${MAX_RATIO})`);
  console.log(`Priced tokens over the bash loop: ${ratioOver('bash').toFixed(2)}`);
  return ratioOver('release') <= MAX_RATIO;
}

function total(usage: readonly Usage[]): Omit<Usage, 'stage'> & { calls: number } {
  const sum = (key: Exclude<keyof Usage, 'stage'>): number => Math.round(usage.reduce((all, one) => all + one[key], 0));
  return {
    calls: usage.length,
    input: sum('input'),
    cached: sum('cached'),
    output: sum('output'),
    priced: sum('priced'),
  };
}
