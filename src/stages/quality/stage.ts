import type { Review } from '../../core/task/evidence.ts';
import { type Outcome, passed, skipped } from '../../core/task/outcome.ts';
import { sonarOpinion } from '../../features/sonar/opinion.ts';
import { ServiceError } from '../../lib/http.ts';
import { InstallError } from '../../workspace/checkout-factory.ts';
import type { StageContext } from '../context.ts';
import { changeOf, pinsOf } from '../shared/state.ts';
import { askAnalysers } from './analysers.ts';
import type { Opinion } from './opinion.ts';

const NO_TOOLS = 'No linter or type checker was found. Set `lint` or `typecheck` in .github/agent.yml.';

/** Holds against the change what the repository's own tools, and the operator's SonarQube, find new in it. */
export async function quality(context: StageContext): Promise<Outcome<Review>> {
  try {
    return conclude([...(await askAnalysers(context)), ...(await askSonar(context))]);
  } catch (error) {
    // Judging the install is verification's job. One that fails here, as when a registry is down, tells nothing.
    if (error instanceof InstallError) return { status: 'errored', reason: error.failure.summary };
    if (error instanceof ServiceError) return { status: 'errored', reason: error.message };
    throw error;
  }
}

async function askSonar({ state, mirror: { trees }, services: { sonar }, signal }: StageContext): Promise<Opinion[]> {
  if (!sonar) return [];
  const report = await sonar(await trees.files(pinsOf(state).base), await trees.files(changeOf(state).tree), signal);
  return [sonarOpinion(report, state.attempts)];
}

/** A tool that is broken on the base commit too is not the change's fault, but it keeps the check from going green. */
function conclude(opinions: readonly Opinion[]): Outcome<Review> {
  const summary = opinions.map((opinion) => opinion.summary).join('\n\n');
  const findings = opinions.flatMap((opinion) => opinion.findings);
  const isWhole = opinions.some(({ hasJudged }) => hasJudged) && !opinions.some(({ isBroken }) => isBroken);
  return isWhole || findings.length > 0 ? passed({ summary, findings, unseen: [] }) : skipped(summary || NO_TOOLS);
}
