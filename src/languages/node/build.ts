import { posix } from 'node:path';
import { z } from 'zod';
import type { AnalysisCommand } from '../analysis.ts';
import { commandIn } from '../folders.ts';
import type { Session } from '../session.ts';
import { asOperand, quote } from '../shell-line.ts';
import { parseJson } from '../test-run.ts';
import { reachableScripts } from './manifest.ts';
import type { Package } from './workspaces.ts';

/** To a package manager, `-w` names a workspace. */
const WATCHES = /\s--watch(?:=true)?(?![\w=-])|\bnodemon\b|\b(?:tsc|rollup|webpack|babel|vite)\b[^&;|]{0,300} -w\b/;

const objectSchema = z.record(z.string(), z.unknown());

export interface Workspace {
  readonly manager: string;
  readonly root: Package;
  /** In build order. */
  readonly packages: readonly Package[];
  /** The folders whose `build` script a test run starts. */
  readonly built: readonly string[];
}

/** The root's `build` script, or else those of the packages. Null if there is none, or if a test run starts them all. */
export function findBuild({ manager, root, packages, built }: Workspace): AnalysisCommand | null {
  const command = `${manager} run build`;
  const ends = ({ manifest: { scripts } }: Package): boolean =>
    scripts.has('build') && !reachableScripts([command], scripts).some((name) => WATCHES.test(scripts.get(name) ?? ''));
  const folders = (ends(root) ? [root] : packages.filter(ends)).map(({ folder }) => folder);
  if (folders.every((folder) => built.includes(folder))) return null;
  // A change may remove a package.
  const lineIn = (folder: string): string =>
    `if [ -d ${quote(asOperand(folder))} ]; then ${commandIn(folder, command)}; fi`;
  return {
    command: folders.map((folder) => commandIn(folder, command)).join(' && '),
    line: folders.map(lineIn).join(' && '),
    isBuild: true,
    around: (session, run) => withScriptsOf([root, ...packages], session, () => removingOutput(session, run)),
  };
}

/**
 * Puts these packages' scripts into the checkout's manifests during a run, so that a change cannot pass by rewriting
 * one. The package manager still starts them, with its variables and its `pre` and `post` scripts.
 */
async function withScriptsOf<T>(packages: readonly Package[], session: Session, run: () => Promise<T>): Promise<T> {
  const originals = new Map<string, string>();
  for (const { folder, manifest } of packages) {
    const path = posix.join(session.root, folder, 'package.json');
    const text = (await session.read(path)) ?? '';
    const current = parseJson(objectSchema, text);
    const scripts = Object.fromEntries(manifest.scripts);
    if (!current || JSON.stringify(current.scripts ?? {}) === JSON.stringify(scripts)) continue;
    originals.set(path, text);
    await session.write(path, Buffer.from(`${JSON.stringify({ ...current, scripts }, null, 2)}\n`));
  }
  const result = await run();
  for (const [path, text] of originals) await session.write(path, Buffer.from(text));
  return result;
}

/** Removes the files that a run creates, or a linter that runs next would report errors in them. */
async function removingOutput<T>(session: Session, run: () => Promise<T>): Promise<T> {
  const before = new Set(await session.list(['.']));
  const result = await run();
  const created = (await session.list(['.'])).filter((path) => !before.has(path));
  await session.withScratchFolder(async (folder) => {
    await session.write(`${folder}/created`, Buffer.from(created.join('\0')));
    await session.execute(`xargs -0 rm -f -- <${quote(`${folder}/created`)}`);
  });
  return result;
}
