import { lineOf, literal, parseLine, type Word } from '../shell-line.ts';
import { programName, type Unwrapped, unwrap } from './arguments.ts';
import { type Invocation, recognise } from './invocation.ts';
import type { Scripts } from './manifest.ts';
import { reachableScripts, type ScriptCall, scriptCalls } from './manifest.ts';
import { type FanOut, fanOutOf } from './workspaces.ts';

export type PlanStep =
  | { readonly kind: 'tests'; readonly invocation: Invocation }
  /** A build, or whatever else is not known to be a runner or a linter. It counts by its exit code. */
  | { readonly kind: 'other'; readonly line: string; readonly fanOut?: FanOut };

const MAX_COMMANDS = 100;
const CHECK_SCRIPT = /^check:|(?:^|[:_-])(?:(?:es)?lint|format|prettier|type-?check|typings|types|audit)(?:$|[:_-])/;
export const LINTER =
  /^(?:[\w-]*lint(?:er)?(?:-[\w-]+)?|jshint|jscs|standard|semistandard|ts-standard|xo|biome|prettier|tsd|tstyche|svelte-check|flow|attw|knip|depcheck|cspell)$/;
const COVERAGE_PROGRAM = /^(?:codecov|coveralls|nyc|c8|istanbul)$/;
const CHECK_COMMAND =
  /^(?:(?:next|ng|gts|vue-cli-service) lint|deno (?:lint|fmt|check|coverage)|npm(?:@\S{1,30})? audit)(?: |$)/;
/** These take a runner's name as a file, a package or plain text, and so are no wrappers. */
const STARTS_NOTHING =
  /^(?:echo|printf|rm|rimraf|del|shx|mkdirp?|cp|mv|ln|touch|tsc|gulp|grunt|make|npm|pnpm|yarn|bun)$/;
/** A pipe that only restyles TAP. */
const TAP_FORMATTER = / ?\| ?(?:tap-[\w-]{1,30}|faucet|tnyan|colortape)(?: [\w -]{1,100})?(?=$| ?&&)/g;
const MAY_RUN_TESTS = /^test|\b(?:jest|vitest|_?mocha|jasmine|ava|tape?)\b|--test\b/;
const WATCH = /(?<!\S)--watch(?:All)?(?:=true)?(?!\S)/;
/** These affect later commands in the same shell, so a line with one cannot be split into steps. */
const SHELL_STATE = /^(?:cd|pushd|export|unset|set|source|\.|exec|exit|eval|ulimit|umask|[A-Za-z_]\w*=.*)$/s;

/**
 * The steps that a test command comes to, with npm scripts followed and with linters and coverage left out: their
 * verdict is not a test's. Null when no runner is found, or when the command cannot be taken apart safely.
 */
export function planTests(command: string, scripts: Scripts): PlanStep[] | null {
  const steps = planSteps(command, scripts);
  return steps?.some((step) => step.kind === 'tests') ? steps : null;
}

/** As `planTests`, whether or not a runner is among the steps. */
export function planSteps(command: string, scripts: Scripts): PlanStep[] | null {
  return new Planner(scripts).line(command, { env: [], launcher: [], words: [] });
}

/** Removes watch flags from a command that is judged by its exit code, since it would never exit. */
export function withoutWatching(command: string, scripts: Scripts): string {
  const lines = [command, ...reachableScripts([command], scripts).flatMap((name) => scripts.get(name) ?? [])];
  return lines.some((line) => WATCH.test(line)) ? withoutChecks(command, scripts) : command;
}

/** A command that shows no runner, as a line without its linters and watch flags. */
export function withoutChecks(command: string, scripts: Scripts): string {
  const steps = planSteps(command, scripts);
  return steps?.flatMap((step) => (step.kind === 'other' ? step.line : [])).join(' && ') || command;
}

class Planner {
  readonly #scripts: Scripts;
  #commandsLeft = MAX_COMMANDS;

  constructor(scripts: Scripts) {
    this.#scripts = scripts;
  }

  /** `outer` holds what the calling command passes down: its variables, its wrappers and further arguments. */
  line(line: string, outer: Unwrapped): PlanStep[] | null {
    const commands = parseLine(line.replace(TAP_FORMATTER, ''));
    const plan = (words: readonly Word[]): PlanStep[] | null =>
      this.#command(unwrap({ ...outer, words: words === commands?.at(-1) ? [...words, ...outer.words] : words }));
    return commands && allOf(commands, plan);
  }

  #command(command: Unwrapped): PlanStep[] | null {
    const [program] = command.words;
    if (this.#commandsLeft-- <= 0 || !program || SHELL_STATE.test(program.text)) return null;

    const invocation = recognise(command);
    if (invocation) return [{ kind: 'tests', invocation }];
    const calls = scriptCalls(command.words, this.#scripts);
    if (calls) return allOf(calls, (call) => this.#call(call, command));
    const fanOut = fanOutOf(command.words);
    if (fanOut)
      return isCheck(fanOut.script)
        ? []
        : [{ kind: 'other', line: lineOf([...command.env, ...command.words]), fanOut }];
    const executed = executedBy(command.words);
    if (executed) return this.#command(unwrap({ ...command, words: executed }));
    if (onlyChecks(program, command.words)) return [];
    const wrappers = command.launcher.some(({ text }) => text === 'nyc') ? [] : command.launcher;
    const line = lineOf([...command.env, ...wrappers, ...command.words.filter(({ raw }) => !WATCH.test(raw))]);
    return this.#wrapped(program, command) ?? [{ kind: 'other', line }];
  }

  /** Takes any program as a wrapper if its arguments end in a command that runs tests: `dotenv -e ci.env -- jest`. */
  #wrapped(program: Word, command: Unwrapped): PlanStep[] | null {
    if (STARTS_NOTHING.test(program.text)) return null;
    const start = command.words.findIndex((word, index) => {
      const rest = { ...command, words: command.words.slice(index) };
      const { words } = COVERAGE_PROGRAM.test(word.text) ? unwrap(rest) : rest;
      const mayBeValue = /^-(?!-$)[^=]*$/.test(command.words[index - 1]?.text ?? '');
      return index > 0 && !mayBeValue && (recognise({ ...command, words }) ?? scriptCalls(words, this.#scripts));
    });
    if (start === -1) return null;
    const launcher = [...command.launcher, ...command.words.slice(0, start)];
    const steps = this.#command(unwrap({ env: command.env, launcher, words: command.words.slice(start) }));
    return steps?.some(({ kind }) => kind === 'tests') ? steps : null;
  }

  #call({ name, args }: ScriptCall, caller: Unwrapped): PlanStep[] | null {
    const steps = allOf([`pre${name}`, name, `post${name}`], (script) =>
      this.#script(script, script === name ? args : [], caller),
    );
    return isCheck(name) && !steps?.some((step) => step.kind === 'tests') ? [] : steps;
  }

  /** A script that cannot be taken apart is left to npm as one step, unless tests might be lost in it. */
  #script(name: string, args: readonly Word[], caller: Unwrapped): PlanStep[] | null {
    const script = this.#scripts.get(name)?.trim();
    if (!script) return [];
    const steps = this.line(script, { ...caller, words: args });
    if (steps || this.#commandsLeft <= 0 || MAY_RUN_TESTS.test(`${name} ${script}`)) return steps;
    const npm = ['npm', 'run', '--ignore-scripts', name, ...(args.length > 0 ? ['--'] : [])].map(literal);
    return [{ kind: 'other', line: lineOf([...caller.env, ...npm, ...args]) }];
  }
}

function isCheck(script: string): boolean {
  return CHECK_SCRIPT.test(script) && !/build|compile|generate/.test(script);
}

function isCheckProgram(name: string): boolean {
  return LINTER.test(name) || COVERAGE_PROGRAM.test(name);
}

function onlyChecks(program: Word, words: readonly Word[]): boolean {
  const checksTypes = /^(?:(?:vue-)?tsc|tsgo)$/.test(program.text) && words.some(({ text }) => text === '--noEmit');
  return checksTypes || isCheckProgram(programName(program)) || CHECK_COMMAND.test(lineOf(words));
}

/** The runner or linter in `pnpm exec vitest` or `yarn jest`, with its arguments. */
function executedBy([manager, ...rest]: readonly Word[]): Word[] | null {
  const words = /^(?:exec|run)$/.test(rest[0]?.text ?? '') ? rest.slice(1) : rest;
  const [program] = words;
  if (!program || !/^(?:pnpm|yarn|bun)$/.test(manager?.text ?? '')) return null;
  return isCheckProgram(program.text) || recognise({ env: [], launcher: [], words }) ? words : null;
}

function allOf<T>(items: readonly T[], plan: (item: T) => PlanStep[] | null): PlanStep[] | null {
  const steps: PlanStep[] = [];
  for (const item of items) {
    const planned = plan(item);
    if (!planned) return null;
    steps.push(...planned);
  }
  return steps;
}
