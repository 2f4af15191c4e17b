import { defineStage, readableTrees, type StageContext } from '../../core/runner/stage.ts';
import type { Finding, Review } from '../../core/task/evidence.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import { runGate } from '../shared/gate.ts';
import { type Scan, scanChange } from '../shared/secrets.ts';
import { describeFinding } from '../shared/sections.ts';

/** The scanners' findings are always reported, whatever the model says. */
export const security = defineStage({ name: 'security', run });

async function run(context: StageContext): Promise<Outcome<Review>> {
  const scanned = await scan(context);
  const sections = [
    { tag: 'scanner_findings', text: scanned.findings.map(describeFinding).join('\n') || 'None found.' },
  ];
  const outcome = await runGate(context, [new URL('prompt.md', import.meta.url)], sections);
  if (outcome.status !== 'passed') return outcome;
  const { summary, findings, unseen } = outcome.output;
  return passed({
    summary,
    findings: [...scanned.findings, ...findings],
    unseen: [...new Set([...scanned.unseen, ...unseen])],
  });
}

async function scan(context: StageContext): Promise<Omit<Review, 'summary'>> {
  const { state, checkouts } = context;
  const { trees } = context.mirror;
  const [{ base }, { tree }] = [pinsOf(state), changeOf(state)];
  const project = await checkouts.project(tree);
  const { secrets, unscanned } = await scanChange(trees, ...(await readableTrees(context, base, tree)));
  const dependencies = await project.dependencyChanges(await trees.files(base), await trees.files(tree));
  const findings = [
    ...secrets.map(secretFinding),
    ...dependencies.map(({ path, text }): Finding => {
      return { severity: 'low', category: 'supply chain', path, line: null, title: text, detail: '' };
    }),
  ];
  return { findings, unseen: unscanned.map(({ path }) => path) };
}

function secretFinding({ path, line, kind }: Scan['secrets'][number]): Finding {
  const title = `A secret is added (${kind})`;
  return { severity: 'critical', category: 'secret', path, line, title, detail: 'Remove it, and revoke it.' };
}
