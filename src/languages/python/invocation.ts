import { posix } from 'node:path';
import { literal, type Word } from '../shell-line.ts';
import { readText } from './pyproject.ts';
import type { Repository } from './wrappers/recipe.ts';
import type { Call, Place } from './wrappers/unwrap.ts';

const INTERPRETER = /^python[\d.]{0,5}$/;
const COVERAGE = /^coverage[\d.-]{0,5}$/;
const TAKES_A_VALUE = /^(?:-[WX]|--(?:source|include|omit|rcfile|data-file|concurrency|context))$/;
/** The interpreter's options that can change a test's outcome. The others could hide the reporters from it. */
const KEPT_OPTION = /^-(?:[WX].*|b+|O+)$/;
const RUNNER_SCRIPT = /(?:^|\/)(?:run_?(?:all_?)?tests?|quicktest|load_tests|tests?\/run)\.py$/;
const STARTS_UNITTEST =
  /get_runner|DiscoverRunner|execute_from_command_line|call_command|TextTestRunner|unittest\.main/;
const RUNNERS = new Map<string, Invocation['runner']>([
  ['pytest', 'pytest'],
  ['py.test', 'pytest'],
  ['unittest', 'unittest'],
  ['django', 'django'],
  ['django-admin', 'django'],
  ['django-admin.py', 'django'],
]);

/** A call of a runner whose results Redgreen can read. */
export interface Invocation extends Place {
  /** A `script` is the repository's own, and ends in unittest's runner or Django's. */
  readonly runner: 'pytest' | 'unittest' | 'django' | 'script';
  /** A module's name, or the path of a script from `folder`. */
  readonly program: string;
  readonly pythonOptions: readonly Word[];
  /** The words that a person types to start the runner. */
  readonly launcher: readonly Word[];
  readonly args: readonly Word[];
  /** Whether tests can be named in the arguments. */
  readonly takesNames: boolean;
}

/** Returns null for a call of anything else. */
export async function invocationOf(
  repository: Repository,
  { folder, variables, starter, words }: Call,
): Promise<Invocation | null> {
  const { isStarted, isModule, pythonOptions, rest } = withoutStarter(words);
  const [target, ...args] = rest;
  if (!target || /^(?:\/|\.\.(?:\/|$))/.test(folder)) return null;
  const path = posix.join(folder, target.text);
  const isScript = !isModule && (repository.paths.has(path) || posix.basename(path) === 'manage.py');
  const runner = isScript ? await runnerOfScript(repository, path) : RUNNERS.get(target.text);
  if (!runner || (runner === 'django' && args[0]?.text !== 'test')) return null;

  const program = isScript ? posix.normalize(target.text) : runner;
  const started = isScript ? [literal(program)] : ['-m', program].map(literal);
  const python = literal(words[0]?.text === 'python3' ? 'python3' : 'python');
  const needsPython = isStarted || isScript || runner === 'django';
  return {
    runner,
    program,
    folder,
    variables,
    pythonOptions,
    launcher: [...starter, ...(needsPython ? [python, ...pythonOptions, ...started] : [literal(runner)])],
    args,
    takesNames: runner !== 'script' || /sys\.argv|argparse/.test(await readText(repository.files, path)),
  };
}

export async function isRunnerScript({ files }: Repository, path: string): Promise<boolean> {
  const text = RUNNER_SCRIPT.test(path) ? await readText(files, path) : '';
  return STARTS_UNITTEST.test(text) && !/\bpytest\b/.test(text);
}

async function runnerOfScript(repository: Repository, path: string): Promise<Invocation['runner'] | undefined> {
  if (posix.basename(path) === 'manage.py') return 'django';
  return (await isRunnerScript(repository, path)) ? 'script' : undefined;
}

interface Started {
  readonly isStarted: boolean;
  readonly isModule: boolean;
  readonly pythonOptions: readonly Word[];
  /** The module or script, and its arguments. */
  readonly rest: readonly Word[];
}

/** Takes away `python` and `coverage run`, each with its options. */
function withoutStarter(words: readonly Word[]): Started {
  const textAt = (index: number): string => words[index]?.text ?? '';
  const pythonOptions: Word[] = [];
  let [next, isModule] = [0, false];
  const skipOptions = (): void => {
    for (isModule = false; textAt(next).startsWith('-') && textAt(next) !== '-c'; next++) {
      const option = words.slice(next, next + (TAKES_A_VALUE.test(textAt(next)) ? 2 : 1));
      if (KEPT_OPTION.test(textAt(next))) pythonOptions.push(...option);
      isModule ||= /^(?:-[A-Vb-u]*m|--module)$/.test(textAt(next));
      next += option.length - 1;
    }
  };
  if (INTERPRETER.test(textAt(next))) {
    next += 1;
    skipOptions();
  }
  if (COVERAGE.test(textAt(next)) && textAt(next + 1) === 'run') {
    next += 2;
    skipOptions();
  }
  return { isStarted: next > 0, isModule, pythonOptions, rest: words.slice(next) };
}
