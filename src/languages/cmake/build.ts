// Configures and builds in an ignored folder of the checkout, since tests often find their data from there.
import { availableParallelism } from 'node:os';
import { posix } from 'node:path';
import { z } from 'zod';
import { headAndTail, MAX_OUTPUT_CHARS, portable } from '../output.ts';
import type { Execution, StepResult } from '../project.ts';
import { type Session, shownAs, withRemedy } from '../session.ts';
import { quote } from '../shell-line.ts';
import { parseJson, type Report } from '../test-run.ts';

export const BUILD = 'build-ctest';
const API = `${BUILD}/.cmake/api/v1`;
/** Exists if the base commit fails only on a newer compiler's warnings. */
const NO_WARNINGS = `${BUILD}/no-warnings`;
const MAX_JOBS = 8;
const MAX_LINE_CHARS = 1000;

/** Asks CMake to describe the targets. A build that was configured at another path starts again. */
const PREPARE = `mkdir -p ${API}/query && : >${API}/query/codemodel-v2 && echo '*' >${BUILD}/.gitignore &&
{ grep -sqxF "CMAKE_HOME_DIRECTORY:INTERNAL=$PWD" ${BUILD}/CMakeCache.txt ||
  find ${BUILD} '(' -name CMakeCache.txt -o -name CMakeFiles ')' -prune -exec rm -rf {} +; }`;
/** CMake 4 refuses a project that was written for a version before 3.5, unless it is told to try. */
const FLAGS = `-G 'Unix Makefiles' --no-warn-unused-cli -Wno-dev -DCMAKE_POLICY_VERSION_MINIMUM=3.5 $([ ! -e ${NO_WARNINGS} ] || echo -DCMAKE_C_FLAGS=-w -DCMAKE_CXX_FLAGS=-w)`;
export const COMPILE = `LC_ALL=C cmake --build ${BUILD} --parallel ${Math.min(availableParallelism(), MAX_JOBS)}`;

const DOWNLOAD_FAILED = /Failed to clone repository|Each download failed|error: downloading|Build step for \S+ failed/;
const CONFIGURE_ERRORS = [
  ['syntax', /Parse error|Flow control statements/],
  ['import', /Cannot find source file/],
] as const;
const COMPILER_ERROR =
  /^(?:\S*\bld: )?([^\s:][^:]*):(?:\d+:(?:\d+:)? (?:fatal )?error: |(?:\d+|\(\S+\)): undefined reference)/;
const MISSING = /undeclared|not (?:been )?declared|does not name a type|unknown type name|No such file|file not found/;
const SYNTAX_ERROR = /error: (?:expected|stray|missing terminating|unterminated)/;

const targetSchema = z.object({
  name: z.string(),
  type: z.literal('EXECUTABLE'),
  artifacts: z.tuple([z.object({ path: z.string() })], z.unknown()),
  sources: z.array(z.object({ path: z.string() })),
});

export interface Program {
  readonly target: string;
  /** Absolute. */
  readonly path: string;
  readonly sources: readonly string[];
}

export interface Built extends Execution {
  /** Null when the project could not be configured. */
  readonly programs: readonly Program[] | null;
  readonly failures: Report['loadFailures'];
}

/** What a person types. A debug build keeps `assert`, which is all that many tests have. */
export function configureCommand(options: readonly string[]): string {
  return [`cmake -S . -B ${BUILD} -DCMAKE_BUILD_TYPE=Debug`, ...options.map((name) => `-D${name}=ON`)].join(' ');
}

export function configureLine(options: readonly string[], { isOffline = true } = {}): string {
  return `${PREPARE} && ${configureCommand(options)} ${FLAGS} -DFETCHCONTENT_FULLY_DISCONNECTED=${isOffline ? 'ON' : 'OFF'}`;
}

/** Fetches what the project downloads, and builds it, so that a test run compiles only what has changed. */
export async function install(session: Session, options: readonly string[]): Promise<StepResult> {
  const configured = await session.install(configureLine(options, { isOffline: false }), {});
  if (!configured.ok) return withRemedy(shownAs(configureCommand(options), configured), remedyFor);
  // Other compile errors are for the test run to report, since they may be what the task has to fix.
  const compiled = await session.install(`${COMPILE} -- -k`, {});
  if (compiled.ok) return compiled;
  if (compiled.refusedHosts.length > 0) return withRemedy(shownAs(`cmake --build ${BUILD}`, compiled), remedyFor);
  if (/error: .{0,500}\[-Werror/.test(compiled.output))
    await session.execute(`: >${NO_WARNINGS} && ${configureLine(options)} && ${COMPILE} -- -k`);
  return { ok: true };
}

function remedyFor(output: string): string | null {
  if (DOWNLOAD_FAILED.test(output))
    return 'The build downloads a dependency, with FetchContent or ExternalProject, and that failed. Ask the operator to allow its host in `AGENT_EGRESS_ALLOW`, or keep the dependency in the repository.';
  return /Could NOT find |Could not find a package configuration file/.test(output)
    ? 'The build needs a library that is not installed. Choose an `image` that has it, or install it in `setup`.'
    : null;
}

/** Builds all that can be built. Afterwards, a program exists only if it was built from the present sources. */
export async function build(session: Session, options: readonly string[]): Promise<Built> {
  const configured = await session.execute(configureLine(options));
  if (configured.exitCode !== 0) {
    const type = CONFIGURE_ERRORS.find(([, pattern]) => pattern.test(configured.output))?.[0] ?? 'environment';
    return { ...configured, programs: null, failures: [{ file: null, type, message: configured.output }] };
  }
  const programs = await readPrograms(session);
  const targets = ['all', ...(await testedOutsideAll(session, programs))].map(quote).join(' ');
  const line = `${COMPILE} --target ${targets} -- -k`;
  let compiled = await printedBy(session, line);
  if (compiled.exitCode) {
    const paths = programs.map(({ path }) => quote(path)).join(' ');
    compiled = await printedBy(session, `rm -f -- ${paths}; ${line}`);
  }
  const output = compiled.exitCode === 0 ? '' : headAndTail(portable(compiled.text, session.root), MAX_OUTPUT_CHARS);
  const failures = compiled.exitCode === 0 ? [] : compileFailures(portable(compiled.text, session.root));
  return { ...compiled, output: `${output}${compiled.output}`, programs, failures };
}

/** Runs a line and returns all that it printed, which a command's own output does not hold. */
export function printedBy(session: Session, line: string): Promise<Execution & { readonly text: string }> {
  return session.withScratchFolder(async (folder) => {
    const execution = await session.execute(`{ ${line}\n} >${quote(`${folder}/output`)} 2>&1`);
    return { ...execution, text: (await session.read(`${folder}/output`)) ?? '' };
  });
}

async function readPrograms(session: Session): Promise<Program[]> {
  const { text } = await printedBy(session, `awk 'FNR == 1 { print "\\f" } 1' ${API}/reply/target-*.json`);
  return text
    .split('\f')
    .flatMap((json) => parseJson(targetSchema, json) ?? [])
    .map(({ name, artifacts: [{ path }], sources }) => ({
      target: name,
      path: posix.resolve(session.root, BUILD, path),
      sources: sources.map((source) => source.path),
    }));
}

/** The programs that tests name and that a plain build leaves out. One that a test builds itself may be meant to fail. */
async function testedOutsideAll(session: Session, programs: readonly Program[]): Promise<string[]> {
  const search = `grep -E '(^|/)all: ' ${BUILD}/CMakeFiles/Makefile2; printf '\\f'; grep -rhE '^(add_test|include)' --include=CTestTestfile.cmake ${BUILD}`;
  const [inAll = '', tests = ''] = (await printedBy(session, search)).text.split('\f');
  const named = tests.replaceAll(/"--target" "[^"]*"/g, '');
  const isNamed = (target: string): boolean =>
    [`"${target}"`, `/${target}"`, `/${target}[`, `/${target}-`, `/${target}_`].some((it) => named.includes(it));
  const rules = inAll.split('\n').filter((line) => !line.split(':', 1)[0]?.includes('CMakeFiles/'));
  const isInAll = (target: string): boolean => rules.some((line) => line.endsWith(`CMakeFiles/${target}.dir/all`));
  return programs.map(({ target }) => target).filter((target) => !isInAll(target) && isNamed(target));
}

/** One failure for each file with errors. A missing name or a wrong type is `import`, as a change of the code can fix it. */
export function compileFailures(output: string): Report['loadFailures'] {
  const errors = output
    .split('\n')
    .map((line) => line.slice(0, MAX_LINE_CHARS))
    .filter((line) => COMPILER_ERROR.test(line));
  if (errors.length === 0) return [{ file: null, message: output }];
  return [...Map.groupBy(errors, (line) => posix.normalize(COMPILER_ERROR.exec(line)?.[1] ?? ''))].map(
    ([file, lines]) => {
      const message = [...new Set(lines)].join('\n');
      return { file, message, type: SYNTAX_ERROR.test(message) && !MISSING.test(message) ? 'syntax' : 'import' };
    },
  );
}
