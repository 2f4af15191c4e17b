import { findSecrets } from '../../integrations/secrets.ts';
import type { Trees } from '../../workspace/trees.ts';

/** The secrets on lines that a change adds. Those that were there before are not its doing. */
export async function addedSecrets(
  trees: Trees,
  from: string,
  to: string,
): Promise<{ path: string; line: number; kind: string }[]> {
  const found = [];
  for (const { path, after, added, removed } of await trees.changes(from, to)) {
    if (!after) continue;
    const secrets = await findSecrets(path, (await trees.content(after)).toString());
    if (secrets.length === 0) continue;
    // A file that git takes for binary has no hunks, so all of it counts.
    const hunks = added + removed > 0 ? await trees.hunks(from, to, path) : null;
    const isAdded = (line: number): boolean =>
      hunks?.some(({ after }) => line > after.start && line <= after.start + after.count) ?? true;
    found.push(...secrets.filter(({ line }) => isAdded(line)).map((secret) => ({ path, ...secret })));
  }
  return found;
}
