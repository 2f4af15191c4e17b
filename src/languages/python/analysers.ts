import { type AnalysisCommand, asWritten } from '../analysis.ts';
import { quote } from '../shell-line.ts';
import type { Commands } from '../toolchain.ts';
import { importRoots, PYTHON } from './environment.ts';
import type { Manifests } from './manifests.ts';

const NOT_THE_PROGRAM = /(?:^|\/)(?:tests?|testing|docs?|examples?|benchmarks?)$/;

export interface Analysers {
  readonly commands: readonly AnalysisCommand[];
  /** What must be installed for them. */
  readonly packages: readonly string[];
}

interface Tool {
  readonly name: string;
  readonly words: readonly string[];
  /** For output that can be read, and a checkout that stays as it is. */
  readonly flags: string;
}

/** The tools that the project has settings for, unless `lint` or `typecheck` names another. */
export function findAnalysers(manifests: Manifests, { lint, typecheck }: Commands): Analysers {
  const tools = [...(lint === null ? linters(manifests) : []), ...(typecheck === null ? typeCheckers(manifests) : [])];
  const given = [lint, typecheck].filter((line) => line !== null);
  const detected = tools.map(({ name, words, flags }) => {
    const command = [name, ...words].map(quote).join(' ');
    return { command, line: `${PYTHON} -m ${command} ${flags}` };
  });
  const named = given.flatMap((line) => /\b(?:ruff|flake8|mypy)\b/.exec(line) ?? []);
  return { commands: [...detected, ...given.map(asWritten)], packages: [...tools.map(({ name }) => name), ...named] };
}

function linters({ paths, pyproject, legacy }: Manifests): Tool[] {
  const tools: Tool[] = [];
  if (pyproject.tool.ruff || paths.has('ruff.toml') || paths.has('.ruff.toml')) {
    tools.push({ name: 'ruff', words: ['check'], flags: '--no-fix --no-cache --output-format=concise' });
  }
  if (paths.has('.flake8') || /^\[flake8\]/m.test(legacy)) {
    // Given the root, flake8 would go through the virtual environment too.
    const tops = [...paths].filter((path) => /^\w.*\.py$/.test(path)).map((path) => path.split('/')[0] ?? '');
    tools.push({ name: 'flake8', words: [...new Set(tops)], flags: '--format=default' });
  }
  return tools;
}

function typeCheckers(manifests: Manifests): Tool[] {
  const { paths, pyproject, legacy } = manifests;
  const settings = pyproject.tool.mypy;
  if (!settings && !paths.has('mypy.ini') && !paths.has('.mypy.ini') && !/^\[mypy\]/m.test(legacy)) return [];
  const namesTargets = ['files', 'packages', 'modules'].some((key) => key in Object(settings));
  const roots = importRoots(manifests);
  const packages = [...paths]
    .filter((path) => path.endsWith('/__init__.py') && !path.startsWith('-'))
    .map((path) => path.split('/').slice(0, -1))
    .filter((parts) => roots.includes(parts.slice(0, -1).join('/') || '.'))
    .map((parts) => parts.join('/'))
    .filter((folder) => !NOT_THE_PROGRAM.test(folder));
  const targets = packages.length > 0 ? packages : ['.'];
  return [{ name: 'mypy', words: namesTargets ? [] : targets, flags: '--no-pretty --cache-dir=/dev/null' }];
}
