// Finds the newest release of a package that the project's oldest supported Python can install.
import { z } from 'zod';
import type { Session } from '../session.ts';
import { parseJson } from '../test-run.ts';
import type { Manifests } from './manifests.ts';
import { pip, VENV } from './pip.ts';

const LOWER_BOUND = /(?:>=|~=) ?(3\.\d{1,2})/;
const PYTHON_REQUIRES = /python_requires.{0,100}/;

const reportSchema = z.object({ install: z.array(z.object({ metadata: z.object({ version: z.string() }) })) });

/**
 * A later release would keep the project from installing on a Python that it claims to support. Null if the project
 * names no such Python, or if no release in the range has a wheel for it.
 */
export async function releaseForOldestPython(
  session: Session,
  { pyproject, legacy }: Manifests,
  requirement: string,
): Promise<string | null> {
  const supported = pyproject.project['requires-python'] ?? PYTHON_REQUIRES.exec(legacy)?.[0] ?? '';
  const python = LOWER_BOUND.exec(supported)?.[1];
  if (!python) return null;
  const report = `${VENV}/release.json`;
  const options = ['--dry-run', '--no-deps', '--target', VENV, '--python-version', python, '--report', report];
  const step = await pip(session, [...options, requirement], 'wheels');
  const found = step.ok ? parseJson(reportSchema, (await session.read(report)) ?? '') : null;
  return found?.install[0]?.metadata.version ?? null;
}
