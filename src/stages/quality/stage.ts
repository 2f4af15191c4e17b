import type { StageContext } from '../../core/runner/stage.ts';
import { defineStage } from '../../core/runner/stage.ts';
import type { Review } from '../../core/task/evidence.ts';
import { type Outcome, passed, skipped } from '../../core/task/outcome.ts';
import { ServiceError } from '../../lib/http.ts';
import { InstallError } from '../../workspace/checkout-factory.ts';
import { askAnalysers } from './analysers.ts';
import type { Opinion } from './opinion.ts';

const NO_TOOLS = 'No linter or type checker was found. Set `lint` or `typecheck` in .github/agent.yml.';

export const quality = defineStage({ name: 'quality', run: (context) => judgeQuality(context, []) });

/** Reports the errors that the repository's own linters, and any further tools, find new in the change. */
export async function judgeQuality(
  context: StageContext,
  tools: readonly ((context: StageContext) => Promise<Opinion>)[],
): Promise<Outcome<Review>> {
  try {
    return conclude([...(await askAnalysers(context)), ...(await Promise.all(tools.map((tool) => tool(context))))]);
  } catch (error) {
    // Judging the install is verification's job. One that fails here, as when a registry is down, tells nothing.
    if (error instanceof InstallError) return { status: 'errored', reason: error.failure.summary };
    if (error instanceof ServiceError) return { status: 'errored', reason: error.message };
    throw error;
  }
}

/** A tool that is broken on the base commit too is not the change's fault, but it keeps the check from going green. */
function conclude(opinions: readonly Opinion[]): Outcome<Review> {
  const summary = opinions.map((opinion) => opinion.summary).join('\n\n');
  const findings = opinions.flatMap((opinion) => opinion.findings);
  const isWhole = opinions.some(({ hasJudged }) => hasJudged) && !opinions.some(({ isBroken }) => isBroken);
  return isWhole || findings.length > 0 ? passed({ summary, findings, unseen: [] }) : skipped(summary || NO_TOOLS);
}
