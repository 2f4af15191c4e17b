import type { Measurement } from '../../../core/task/measurements/index.ts';
import type { RuleInput } from '../../guard/rules.ts';
import type { Method } from '../method.ts';
import { briefing } from './briefing.ts';
import { confirm } from './confirm.ts';
import { reproduce } from './reproduce.ts';
import { noNewSuppressions } from './tools.ts';

export const upgrade: Method<'upgrade'> = { reproduce, briefing, violations, confirm };

/** The version itself is read from a fresh install, in `confirm`. These would change the code behind that version. */
async function violations(input: RuleInput, { red }: Measurement<'upgrade'>): Promise<string[]> {
  const { state, trees, project, startTree, tree } = input;
  const upgrader = project.upgraderFor(red.folder);
  if (!upgrader) return [];
  const [before, after] = [await trees.files(state.resetTree ?? startTree), await trees.files(tree)];
  const found = await noNewSuppressions(input);
  for (const { name, to } of red.packages) {
    const known = await upgrader.substitutions(before, name);
    const [added] = (await upgrader.substitutions(after, name)).filter((it) => !known.includes(it));
    if (added) found.push(`\`${name}\` is frozen at ${to} as the registry has it, so undo this: ${added}.`);
  }
  return found;
}
