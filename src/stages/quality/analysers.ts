import type { StageContext } from '../../core/runner/stage.ts';
import { changeOf, pinsOf } from '../../core/task/selectors.ts';
import type { Analyser, Analysis } from '../../languages/project.ts';
import { count } from '../../lib/format.ts';
import { newErrors, place } from './new-errors.ts';
import { abstention, MAX_FINDINGS, type Opinion, toFinding, unplaced } from './opinion.ts';

/** The commands are the base's, so that a change cannot pass by rewriting its lint script. */
export async function askAnalysers(context: StageContext): Promise<Opinion[]> {
  const { state, mirror, checkouts } = context;
  const base = await mirror.trees.of(pinsOf(state).base);
  const { analysers } = await checkouts.project(base);
  const onChange = await runAll(context, analysers, changeOf(state).tree);
  const complaining = [...onChange].filter(([, analysis]) => !isClean(analysis)).map(([analyser]) => analyser);
  const onBase = await runAll(context, complaining, base);

  const opinions: Opinion[] = [];
  for (const [analyser, after] of onChange) {
    const before = onBase.get(analyser);
    const clean = { hasJudged: true, summary: `\`${analyser.command}\`: no errors.`, findings: [] };
    opinions.push(before ? await compare(context, `\`${analyser.command}\``, before, after) : clean);
  }
  return opinions;
}

function isClean(analysis: Analysis): boolean {
  return analysis.status === 'done' && analysis.errors.length === 0;
}

async function runAll(
  { checkouts }: StageContext,
  analysers: readonly Analyser[],
  tree: string,
): Promise<Map<Analyser, Analysis>> {
  const results = new Map<Analyser, Analysis>();
  if (analysers.length === 0) return results;
  await using checkout = await checkouts.installed(tree);
  for (const analyser of analysers) {
    // A command that Redgreen cannot take apart may mend files, which would hide their faults from the next.
    if (results.size > 0) await checkout.switchTo(tree);
    results.set(analyser, await analyser.run(checkout.sandbox));
  }
  return results;
}

async function compare(
  { state, mirror }: StageContext,
  name: string,
  before: Analysis,
  after: Analysis,
): Promise<Opinion> {
  if (after.status === 'broken') {
    if (before.status === 'broken')
      return { ...abstention(`${name} gives no result, with or without the change.`), isBroken: true };
    const summary = `${name} gives a result on the base commit, but fails on the change.`;
    return { hasJudged: true, summary, findings: [unplaced('tool-failure', summary, after.output)] };
  }

  const [base, tree] = [pinsOf(state).base, changeOf(state).tree];
  const present = await place(mirror.trees, after.errors, tree, base);
  const fresh =
    before.status === 'done'
      ? newErrors(await place(mirror.trees, before.errors, base, tree), present)
      : present.filter(({ isOnChangedLine }) => isOnChangedLine);
  const others = present.length - fresh.length;
  const excuse =
    before.status === 'done'
      ? 'that the base commit has too'
      : 'on unchanged lines (it gives no result on the base commit)';
  return {
    hasJudged: true,
    summary: `${name}: ${count(fresh.length, 'new error')}${others > 0 ? `, and ${others} ${excuse}` : ''}.`,
    findings: fresh
      .slice(0, MAX_FINDINGS)
      .map((error) => toFinding(error, error.rule ?? 'lint', `Reported by ${name}.`)),
  };
}
