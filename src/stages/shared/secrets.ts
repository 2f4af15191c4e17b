import { findSecrets, type Secret } from '../../lib/secrets.ts';
import type { Trees } from '../../workspace/trees.ts';

/** The scanner blocks the event loop while it reads a file, so a larger one is not given to it. */
export const MAX_SCANNED_MEGABYTES = 2;
const MAX_SECRETS_PER_FILE = 10;

export interface Scan {
  readonly secrets: (Secret & { readonly path: string })[];
  /** Changed files that were too large to scan. */
  readonly unscanned: { readonly path: string }[];
}

/** Finds the secrets on lines that a change adds. Secrets that were already there are ignored. */
export async function scanChange(trees: Trees, from: string, to: string): Promise<Scan> {
  const sizes = new Map((await trees.files(to)).entries.map(({ path, size }) => [path, size]));
  const scan: Scan = { secrets: [], unscanned: [] };
  for (const { path, before, after, added, removed } of await trees.changes(from, to)) {
    if (!after || after.blob === before?.blob) continue;
    if ((sizes.get(path) ?? 0) > MAX_SCANNED_MEGABYTES * 2 ** 20) {
      scan.unscanned.push({ path });
      continue;
    }
    const secrets = await findSecrets(path, (await trees.content(after)).toString());
    if (secrets.length === 0) continue;
    // A file that git treats as binary has no hunks, so all of it counts.
    const hunks = added + removed > 0 ? await trees.hunks(from, to, path) : null;
    const isAdded = ({ line }: Secret): boolean =>
      hunks?.some(({ after }) => line > after.start && line <= after.start + after.count) ?? true;
    const listed = secrets.filter(isAdded).slice(0, MAX_SECRETS_PER_FILE);
    scan.secrets.push(...listed.map((secret) => ({ path, ...secret })));
  }
  return scan;
}
