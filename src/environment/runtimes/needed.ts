// Works out which runtimes a repository needs, from its settings and from what its install showed.
import { type RuntimeName, runtimeNameSchema } from '../../core/task/runtimes.ts';
import type { Settings } from '../../core/task/settings.ts';
import type { StepResult } from '../../languages/project.ts';
import type { Shell } from '../../sandbox/types.ts';
import { RUNTIMES } from './catalogue.ts';

const ALL = runtimeNameSchema.options;
const COMMAND_KEYS = ['setup', 'before_test', 'build', 'test', 'test_one', 'lint', 'typecheck'] as const;
/** The words that may stand before a command's program. */
const PREAMBLE = /^(?:\w+=.*|env|exec|time|if|then|else|do|!|\{)$/;
/** How dash and bash, make, and `env` report a program that does not exist. */
const NOT_FOUND = /: ['‘]?([\w+-]{1,30})['’]?: (?:(?:command )?not found|No such file or directory)$/gm;

const MAX_GO_MODULES = 20;
const CGO_TIMEOUT_MS = 120_000;
const USES_CGO = `git ls-files go.mod '*/go.mod' | head -n ${MAX_GO_MODULES} | while read -r file; do
  (cd "./\${file%go.mod}" && go list -e -deps -test -f '{{if and .CgoFiles (not .Standard)}}cgo{{end}}' ./...)
done | grep -q '^cgo$'`;

/** Adds the runtimes that these cannot work without. The result is in the catalogue's order. */
export function withTheirNeeds(names: readonly RuntimeName[]): RuntimeName[] {
  const all = names.flatMap((name) => [name, ...(RUNTIMES[name].needs ?? [])]);
  return ALL.filter((name) => all.includes(name));
}

export function namedIn({ runtimes }: Settings): RuntimeName[] {
  return ALL.filter((name) => runtimes[name] !== undefined);
}

/** The runtimes whose programs the settings' commands call by name. What a script calls in turn is not seen. */
export function calledIn(settings: Settings): RuntimeName[] {
  const lines = [settings, ...settings.projects].flatMap((project) => [
    ...COMMAND_KEYS.map((key) => project[key]),
    ...(project.services ?? []).flatMap((service) => (service.use ? [service.init] : [service.run, service.ready])),
  ]);
  const commands = [...lines, settings.format].flatMap(
    (line) => line?.replaceAll(/'[^']*'|"[^"]*"/g, '_').split(/[;&|()`\n]/) ?? [],
  );
  return commands.flatMap((command) => {
    const words = command.trim().split(/\s+/);
    const program = words.find((word) => !PREAMBLE.test(word));
    // Go's race detector is linked with cgo.
    return [...runtimesOf(program), ...(program === 'go' && words.includes('-race') ? (['gcc'] as const) : [])];
  });
}

/** The runtimes that an install shows a need for. Go needs another look, since it leaves out cgo files in silence. */
export async function missedBy(
  step: StepResult,
  shell: Shell,
  present: readonly RuntimeName[],
): Promise<RuntimeName[]> {
  const missed = step.ok ? [] : missedIn(step.output);
  if (step.ok && present.includes('go') && !present.includes('gcc')) {
    const env = { CGO_ENABLED: '1', GOTOOLCHAIN: 'local' };
    const { exitCode } = await shell.run({ argv: ['sh', '-c', USES_CGO], env, timeoutMs: CGO_TIMEOUT_MS });
    if (exitCode === 0) missed.push('gcc');
  }
  return withTheirNeeds(missed).filter((name) => !present.includes(name));
}

export function missedIn(output: string): RuntimeName[] {
  const notFound = [...output.matchAll(NOT_FOUND)].flatMap(([, program]) => runtimesOf(program));
  return ALL.filter((name) => notFound.includes(name) || RUNTIMES[name].missedIn?.test(output));
}

function runtimesOf(program = ''): RuntimeName[] {
  return ALL.filter((name) => [...RUNTIMES[name].programs, ...(RUNTIMES[name].impliedBy ?? [])].includes(program));
}
