import type { Review } from '../../domain/evidence.ts';
import type { Finding } from '../../domain/finding.ts';
import { type Outcome, passed } from '../../domain/outcome.ts';
import type { StageContext } from '../context.ts';
import { runGate } from '../shared/gate.ts';
import { addedSecrets } from '../shared/secrets.ts';
import { describeFinding } from '../shared/sections.ts';
import { changeOf, pinsOf } from '../shared/state.ts';

/** The scanners' findings stand whatever the model says. */
export async function security(context: StageContext): Promise<Outcome<Review>> {
  const scanned = await scan(context);
  const sections = [{ tag: 'scanner_findings', text: scanned.map(describeFinding).join('\n') }];
  const outcome = await runGate(context, [new URL('prompt.md', import.meta.url)], sections);
  return outcome.status === 'passed'
    ? passed({ ...outcome.output, findings: [...scanned, ...outcome.output.findings] })
    : outcome;
}

async function scan({ state, mirror: { trees }, workshop }: StageContext): Promise<Finding[]> {
  const [{ base }, { tree }] = [pinsOf(state), changeOf(state)];
  const project = await workshop.project(tree);
  const secrets = await addedSecrets(trees, base, tree);
  const dependencies = await project.dependencyChanges(await trees.files(base), await trees.files(tree));
  return [
    ...secrets.map(({ path, line, kind }): Finding => {
      return {
        severity: 'critical',
        category: 'secret',
        path,
        line,
        title: `A secret is added (${kind})`,
        detail: 'Remove it, and revoke it.',
      };
    }),
    ...dependencies.map(
      ({ path, text }): Finding => ({
        severity: 'low',
        category: 'supply chain',
        path,
        line: null,
        title: text,
        detail: '',
      }),
    ),
  ];
}
