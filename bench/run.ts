// `npm run bench -- [name] [arguments]`. With no name, it runs those that need no model and no downloads.
type Benchmark = () => Promise<{ run(args: string[]): Promise<boolean> }>;

const BENCHMARKS: Record<string, Benchmark> = {
  codex: () => import('./codex.ts'),
  cost: () => import('./cost.ts'),
  environments: () => import('./environments/run.ts'),
  gates: () => import('./gates/run.ts'),
  locate: () => import('./locate/run.ts'),
  map: () => import('./locate/speed.ts'),
  noise: () => import('./noise.ts'),
  recall: () => import('./recall/hits.ts'),
  'recall-speed': () => import('./recall/speed.ts'),
  prepare: () => import('./prepare.ts'),
  production: () => import('./production/run.ts'),
  proof: () => import('./proof/run.ts'),
  scale: () => import('./scale.ts'),
  small: () => import('./small/run.ts'),
  suite: () => import('./suite.ts'),
  tokens: () => import('./tokens/run.ts'),
  trial: () => import('./trial.ts'),
};
const BY_DEFAULT = ['cost', 'prepare', 'production'];

const [name, ...args] = process.argv.slice(2);
for (const each of name ? [name] : BY_DEFAULT) {
  const load = Object.hasOwn(BENCHMARKS, each) ? BENCHMARKS[each] : undefined;
  if (!load) {
    console.error(`There is no benchmark "${each}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`);
    process.exit(2);
  }
  const isWithinTargets = await (await load()).run(args);
  if (!isWithinTargets) process.exitCode = 1;
}
