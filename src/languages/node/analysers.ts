import type { TreeFiles } from '../../lib/files.ts';
import { type AnalysisCommand, asWritten } from '../analysis.ts';
import type { Commands } from '../language.ts';
import { lineOf, literal, parseLine, quote, type Word } from '../shell-line.ts';
import { anyOf, programName, unwrap, withInstalledPrograms } from './arguments.ts';
import type { Manifest, Scripts } from './manifest.ts';
import { scriptCalls } from './manifest.ts';

const MAX_COMMANDS = 50;
const TYPECHECK_SCRIPT = /^(?:type-?check|check[:-]types|types?:check|(?:lint|test):(?:types|tsc))$/;
const SHELL_STATE = /^(?:cd|pushd|export|unset|set|source|\.)$/;

interface KnownAnalyser {
  /** The flags that make it print every finding in a format that `readDiagnostics` knows. */
  readonly flags: readonly string[];
  /** Matches the script's flags that `flags` replaces. Each takes a value. */
  readonly replaces?: (flag: string) => boolean;
}

const TYPE_CHECKER: KnownAnalyser = { flags: ['--pretty', 'false'] };
const TOOLS = new Map<string, KnownAnalyser>([
  ['eslint', { flags: ['--format=stylish'], replaces: anyOf('-f --format -o --output-file') }],
  ['xo', { flags: ['--reporter=stylish'], replaces: anyOf('--reporter') }],
  ['oxlint', { flags: ['--format=github'], replaces: anyOf('-f --format') }],
  [
    'biome',
    { flags: ['--reporter=github', '--max-diagnostics=none'], replaces: anyOf('--reporter --max-diagnostics') },
  ],
  ...['standard', 'semistandard', 'ts-standard', 'jshint'].map((name): [string, KnownAnalyser] => [
    name,
    { flags: [] },
  ]),
  ...['tsc', 'vue-tsc', 'tsgo'].map((name): [string, KnownAnalyser] => [name, TYPE_CHECKER]),
]);
/** Fixing flags are dropped, or the tool would pass code that is committed without the fix. */
const isDropped = anyOf('--fix --write --apply --apply-unsafe --unsafe --cache --watch --pretty');

/** For a repository that has a linter and its settings, but no script to call it. */
const DEFAULT_LINTERS = [
  { dependency: 'eslint', config: /^(?:eslint\.config\.|\.eslintrc)/, line: 'eslint .' },
  { dependency: '@biomejs/biome', config: /^biome\.jsonc?$/, line: 'biome lint .' },
  { dependency: 'standard', config: /^package\.json$/, line: 'standard' },
  { dependency: 'xo', config: /^package\.json$/, line: 'xo' },
];

interface AnalyserCall extends AnalysisCommand {
  readonly tool: KnownAnalyser | null;
}

/** Returns each linter and type checker as a separate command, so that old findings in one cannot stop the next. */
export async function findAnalysers(
  files: TreeFiles,
  manifest: Manifest,
  manager: string,
  commands: Commands,
): Promise<AnalysisCommand[]> {
  const { scripts } = manifest;
  const follow = (line: string | null | undefined): AnalyserCall[] =>
    line ? new ScriptResolver(scripts, manager).line(line) : [];
  const script = (name: string | undefined): string | null =>
    name && scripts.has(name) ? `npm run ${quote(name)}` : null;
  const dependsOn = (name: string): boolean => manifest.devDependencies.has(name) || manifest.dependencies.has(name);
  const checksTypes = ({ tool }: AnalyserCall): boolean => tool === TYPE_CHECKER;

  const lintersInTestScript = follow(script('test')).filter((call) => call.tool && !checksTypes(call));
  const configured = DEFAULT_LINTERS.find(
    ({ dependency, config }) => dependsOn(dependency) && files.entries.some(({ path }) => config.test(path)),
  );
  const lint =
    [follow(commands.lint ?? script('lint')), lintersInTestScript, follow(configured?.line)].find(
      (it) => it.length > 0,
    ) ?? [];

  const types = follow(commands.typecheck ?? script([...scripts.keys()].find((name) => TYPECHECK_SCRIPT.test(name))));
  const lacksTypeCheck = types.length === 0 && !lint.some(checksTypes) && dependsOn('typescript');
  const calls = [...lint, ...types, ...follow(lacksTypeCheck ? await plainTypeCheck(files) : null)];
  return [...new Map(calls.map(({ command, line }) => [line, { command, line }])).values()];
}

/** Without `--build`, a tsconfig.json that only refers to others checks nothing. */
async function plainTypeCheck(files: TreeFiles): Promise<string | null> {
  const config = await files.read('tsconfig.json');
  return config && (config.includes('"references"') ? 'tsc --build' : 'tsc --noEmit');
}

/** Follows npm scripts down to the programs that they call. A line that cannot be parsed is run as written. */
class ScriptResolver {
  readonly #scripts: Scripts;
  readonly #manager: string;
  #commandsLeft = MAX_COMMANDS;

  constructor(scripts: Scripts, manager: string) {
    this.#manager = manager;
    this.#scripts = scripts;
  }

  line(line: string, env: readonly Word[] = []): AnalyserCall[] {
    const commands = parseLine(line);
    if (!commands || commands.some(([program]) => SHELL_STATE.test(program?.text ?? ''))) {
      return [{ ...asWritten(line), tool: null }];
    }
    return commands.flatMap((words) => (this.#commandsLeft-- > 0 ? this.#command(words, env) : []));
  }

  #command(written: readonly Word[], outer: readonly Word[]): AnalyserCall[] {
    const { env, words } = unwrap({ env: outer, launcher: [], words: written });
    const called = scriptCalls(words, this.#scripts)?.flatMap(({ name, args }) => {
      const script = `${this.#scripts.get(name)} ${lineOf(args)}`.trim();
      return script === '' ? [] : this.line(script, env);
    });
    if (called) return called;

    const tool = words[0] && TOOLS.get(programName(words[0]));
    if (!tool) return [{ ...asWritten(lineOf([...env, ...words])), tool: null }];
    const kept = withoutFlags(words, tool);
    const line = lineOf([...env, ...kept, ...tool.flags.map(literal)]);
    return [{ command: lineOf([...env, ...withInstalledPrograms(this.#manager, kept)]), line, tool }];
  }
}

function withoutFlags(words: readonly Word[], { replaces = () => false }: KnownAnalyser): Word[] {
  return words.filter(({ text }, index) => {
    const [flag = ''] = text.split('=', 1);
    const previous = words[index - 1]?.text ?? '';
    const isValue = replaces(previous) || (isDropped(previous) && /^(?:true|false)$/.test(text));
    return !isValue && !replaces(flag) && !isDropped(flag);
  });
}
