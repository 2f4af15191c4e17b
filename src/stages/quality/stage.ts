import { defineStage, type ProofContext } from '../../core/runner/stage.ts';
import type { Finding, Review } from '../../core/task/evidence.ts';
import { type Outcome, passed, skipped } from '../../core/task/outcome.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import type { Analyser, Analysis, Diagnostic } from '../../languages/project.ts';
import { count } from '../../lib/format.ts';
import { ServiceError } from '../../lib/http.ts';
import { shorten } from '../../lib/text.ts';
import { InstallError } from '../../workspace/checkout-factory.ts';
import { locateErrors, newErrors } from './new-errors.ts';

const NO_TOOLS = 'No build, linter or type checker was found. Set `lint` or `typecheck` in .github/agent.yml.';
/** This limit is for each tool. More would not fit the coder's prompt, and the rest come up again in the next attempt. */
export const MAX_FINDINGS = 25;
const MAX_TITLE_CHARS = 300;

export const quality = defineStage({ name: 'quality', run: (context) => judgeQuality(context, []) });

/** Reports the errors that the repository's own build and linters, and any further tools, find new in the change. */
export async function judgeQuality<Context extends ProofContext>(
  context: Context,
  tools: readonly ((context: Context) => Promise<ToolReport>)[],
): Promise<Outcome<Review>> {
  if (context.state.candidate?.verdicts.verify?.status === 'failed')
    return skipped('The tests fail, so the build, linter and type checker were not run.');
  try {
    return conclude([
      ...(await runAnalysers(context, changeOf(context.state).tree)),
      ...(await Promise.all(tools.map((tool) => tool(context)))),
    ]);
  } catch (error) {
    // The verify stage judges the install. A failure here, such as a registry outage, says nothing about the change.
    if (error instanceof InstallError) return { status: 'errored', reason: error.failure.summary };
    if (error instanceof ServiceError) return { status: 'errored', reason: error.message };
    throw error;
  }
}

/** A tool that is broken on the base commit too is not the change's fault, but it keeps the check from going green. */
function conclude(reports: readonly ToolReport[]): Outcome<Review> {
  const summary = reports.map((report) => report.summary).join('\n\n');
  const findings = reports.flatMap((report) => report.findings);
  const isComplete = reports.some(({ hasJudged }) => hasJudged) && !reports.some(({ isBroken }) => isBroken);
  return isComplete || findings.length > 0 ? passed({ summary, findings, unseen: [] }) : skipped(summary || NO_TOOLS);
}

/** Runs the linters and type checkers of the base commit, so that a change cannot pass by rewriting its lint script. */
export async function runAnalysers(context: ProofContext, tree: string): Promise<AnalyserReport[]> {
  const { state, mirror, checkouts } = context;
  const base = await mirror.trees.of(pinsOf(state).base);
  const { analysers } = await checkouts.project(base);
  const onChange = await runAll(context, analysers, tree);
  const withErrors = [...onChange].filter(([, analysis]) => !isClean(analysis)).map(([analyser]) => analyser);
  const onBase = await runAll(context, withErrors, base);

  const reports: AnalyserReport[] = [];
  for (const [analyser, after] of onChange) {
    const before = onBase.get(analyser);
    const clean = { hasJudged: true, summary: `\`${analyser.command}\`: no errors.`, findings: [] };
    const report: ToolReport = before ? await compare(context, tree, `\`${analyser.command}\``, before, after) : clean;
    reports.push({
      ...report,
      command: analyser.command,
      findings: report.findings.map((finding) => ({ ...finding, basis: 'tool' })),
    });
  }
  return reports;
}

function isClean(analysis: Analysis): boolean {
  return analysis.status === 'done' && analysis.errors.length === 0;
}

async function runAll(
  { checkouts }: ProofContext,
  analysers: readonly Analyser[],
  tree: string,
): Promise<Map<Analyser, Analysis>> {
  const results = new Map<Analyser, Analysis>();
  if (analysers.length === 0) return results;
  await using checkout = await checkouts.installed(tree);
  for (const analyser of analysers) {
    // Reset the checkout, because a custom command may have auto-fixed files and so hidden errors from the next one.
    if (results.size > 0) await checkout.switchTo(tree);
    results.set(analyser, await analyser.run(checkout.sandbox));
  }
  return results;
}

async function compare(
  { state, mirror }: ProofContext,
  tree: string,
  name: string,
  before: Analysis,
  after: Analysis,
): Promise<ToolReport> {
  if (after.status === 'broken') {
    if (before.status === 'broken')
      return { ...noResult(`${name} gives no result, with or without the change.`), isBroken: true };
    const summary = `${name} gives a result on the base commit, but fails on the change.`;
    return { hasJudged: true, summary, findings: [findingWithoutLocation('tool-failure', summary, after.output)] };
  }

  const { base } = pinsOf(state);
  const allErrors = await locateErrors(mirror.trees, after.errors, tree, base);
  const introduced =
    before.status === 'done'
      ? newErrors(await locateErrors(mirror.trees, before.errors, base, tree), allErrors)
      : allErrors.filter(({ isOnChangedLine }) => isOnChangedLine);
  const oldCount = allErrors.length - introduced.length;
  const explanation =
    before.status === 'done'
      ? 'that the base commit has too'
      : 'on unchanged lines (it gives no result on the base commit)';
  return {
    hasJudged: true,
    summary: `${name}: ${count(introduced.length, 'new error')}${oldCount > 0 ? `, and ${oldCount} ${explanation}` : ''}.`,
    findings: introduced
      .slice(0, MAX_FINDINGS)
      .map((error) => toFinding(error, error.rule ?? 'lint', `Reported by ${name}.`)),
  };
}

/** One tool's result for the change. */
export interface ToolReport {
  /** False when the tool produced no result, for a reason other than the change. */
  readonly hasJudged: boolean;
  /** The tool is configured, but failed to run. */
  readonly isBroken?: true;
  readonly summary: string;
  /** Each of them blocks. */
  readonly findings: readonly Finding[];
}

type AnalyserReport = ToolReport & Pick<Analyser, 'command'>;

export function noResult(summary: string): ToolReport {
  return { hasJudged: false, summary, findings: [] };
}

export function toFinding({ path, line, message }: Diagnostic, category: string, detail: string): Finding {
  return {
    severity: 'high',
    category,
    path: path || null,
    line: path ? line : null,
    title: shorten(message, MAX_TITLE_CHARS),
    detail,
  };
}

/** Builds a finding for an error that has no file or line. */
export function findingWithoutLocation(category: string, title: string, detail: string): Finding {
  return { severity: 'high', category, path: null, line: null, title, detail };
}
