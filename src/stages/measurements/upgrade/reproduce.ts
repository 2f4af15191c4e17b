import { posix } from 'node:path';
import { z } from 'zod';
import type { StageContext } from '../../../core/runner/stage.ts';
import { type Outcome, passed, type Reproduction } from '../../../core/task/outcome.ts';
import { pinsOf } from '../../../core/task/state.ts';
import { oneLine } from '../../../lib/format.ts';
import { shorten } from '../../../lib/text.ts';
import { InstallError } from '../../../workspace/checkout-factory.ts';
import { folderInCheckout } from '../../code/install-tool.ts';
import { findViolations, SAFETY_RULES } from '../../guard/rules.ts';
import { askToMeasure, definitionSchema, type Try } from '../ask.ts';
import { measureBump } from './bump.ts';
import { installedIn, upgraderOf } from './environment.ts';
import { dueTargets, movedTargets, unusable } from './targets.ts';
import { movement } from './versions.ts';

const MAX_PACKAGES = 20;
const MAX_FOLDERS = 5;
const MAX_CAUSE_CHARS = 400;
const MAX_NAME_CHARS = 200;
const UNREADABLE = 'Redgreen could not read which packages are installed.';

const nameSchema = z.string().trim().max(MAX_NAME_CHARS);
const resultSchema = definitionSchema.extend({
  packages: z
    .array(z.object({ name: nameSchema, version: nameSchema.describe('`5`, `5.1.2` or `latest`') }))
    .max(MAX_PACKAGES)
    .default([]),
  folder: nameSchema.default('.'),
});
type Submitted = z.infer<typeof resultSchema>;

export async function reproduce(context: StageContext): Promise<Outcome<Reproduction>> {
  const { base, start } = pinsOf(context.state);
  if (start !== base) return passed(await measureExistingBump(context));
  return askToMeasure(context, {
    prompt: new URL('prompt.md', import.meta.url),
    sections: [],
    result: resultSchema,
    policy: () => 'No file is changed here. Name the packages, and Redgreen moves them.',
    measure: (submitted) => bump(context, submitted).catch(asRefusal),
  });
}

/** A bot's pull request has moved the packages already, so the environment says which they are. */
async function measureExistingBump(context: StageContext): Promise<Reproduction> {
  const { base, startTree } = pinsOf(context.state);
  const changed = await context.mirror.trees.changes(base, startTree);
  const folders = [...new Set(changed.map(({ path }) => posix.dirname(path)))].sort((a, b) => a.length - b.length);
  for (const folder of folders.slice(0, MAX_FOLDERS)) {
    const upgrader = await upgraderOf(context, folder);
    if (!upgrader) continue;
    const before = (await installedIn(context, upgrader, base)) ?? [];
    const after = (await installedIn(context, upgrader, startTree)) ?? [];
    const moved = [...new Set(after.map(({ name }) => name))].flatMap((name) => movement(name, before, after) ?? []);
    const direct = moved.filter(({ usedBy }) => usedBy.length > 0);
    const packages = (direct.length > 0 ? direct : moved).slice(0, MAX_PACKAGES);
    if (packages.length > 0) return measureBump(context, startTree, folder, packages);
  }
  return {
    status: 'untestable',
    reason: 'No package that Redgreen installs is at a later version in this pull request.',
  };
}

async function bump(context: StageContext, submitted: Submitted): Promise<Try> {
  const { startTree } = pinsOf(context.state);
  const folder = folderInCheckout(submitted.folder);
  if (folder === null) return unusable('`folder` must be relative, and inside the checkout.');
  const upgrader = await upgraderOf(context, folder);
  if (!upgrader) return unusable(`\`${folder}\` is not in a project whose packages Redgreen can upgrade.`);
  const before = await installedIn(context, upgrader, startTree);
  if (!before) return unusable(UNREADABLE);
  const targets = dueTargets(submitted.packages, upgrader, before, folder);
  if (!Array.isArray(targets)) return targets;

  const upgraded = await context.checkouts.upgradePackages(startTree, targets, folder);
  if (!upgraded.ok) throw new InstallError('import', 'The packages could not be moved', upgraded);
  const { tree } = upgraded;
  const after = await installedIn(context, upgrader, tree);
  if (!after) return unusable(UNREADABLE);
  const packages = movedTargets(targets, before, after, folder);
  if (!Array.isArray(packages)) return packages;
  const problems = await findViolations(context, { tree, declaredTests: [] }, SAFETY_RULES);
  return problems.length > 0 ? unusable(problems.join('\n')) : measureBump(context, tree, folder, packages);
}

/** A person may read the reason alone, so it has the start of what the package manager printed. */
function asRefusal(error: unknown): Try {
  if (!(error instanceof InstallError)) throw error;
  const { summary, detail } = error.failure;
  const cause = shorten(oneLine(detail), MAX_CAUSE_CHARS);
  return unusable(`${summary} ${cause}`, detail.length > MAX_CAUSE_CHARS ? detail : undefined);
}
