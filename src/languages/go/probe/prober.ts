import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { type FailedTest, type Place, type Probed, type Prober, type Rig, shim, withInsertions } from '../../probes.ts';
import { quote } from '../../shell-line.ts';
import { GO_ENV } from '../install.ts';
import { localPattern } from '../modules.ts';
import { type GoStatement, statementAt } from './statements.ts';

const PACKAGE = 'redgreenprobe';
const PANIC = /^panic: .*/m;
const STACK_FRAME = /^\t(.{1,500}\.go):(\d{1,9})(?: \+0x[\da-f]+)?$/gm;
/** `t.Error` and `t.Log` print alike, and name the file without its folder. */
const LOGGED = /^ {0,80}([^\s/:]{1,255}\.go):(\d{1,9}):/gm;

/** The altered files reach the compiler by `-overlay`, so the tests run in the checkout and it stays as it is. */
export const goProber: Prober<GoStatement> = { placesOf, errorOf, statementAt, runProbed };

function placesOf({ file, message }: FailedTest): Place[] {
  const [pattern, folder] = PANIC.test(message) ? [STACK_FRAME, '.'] : [LOGGED, posix.dirname(file ?? '')];
  return [...message.matchAll(pattern)].map(([, path = '', line]) => ({
    path: path.startsWith('/') ? path : posix.join(folder, path),
    line: Number(line),
    column: 1,
  }));
}

function errorOf(message: string, { path, line }: Place): string {
  const logged = message.split(`${posix.basename(path)}:${line}:`, 2)[1] ?? '';
  return PANIC.exec(message)?.[0] ?? logged.trim().split('\n', 1).join('');
}

async function runProbed(rig: Rig, sources: readonly Probed<GoStatement>[], files: readonly string[]): Promise<void> {
  const { session, folder, log } = rig;
  const replaced = new Map<string, string>();
  for (const [index, source] of sources.entries()) {
    const home = posix.dirname(source.path);
    const list = `go list -e -f '{{.ImportPath}}' ${quote(localPattern(home))} 2>/dev/null`;
    const { exitCode, output: importPath } = await session.execute(list, { env: GO_ENV });
    if (exitCode !== 0) continue;
    await session.write(`${folder}/${index}.go`, Buffer.from(instrumented(source, `${importPath}/${PACKAGE}`)));
    replaced.set(posix.join(session.root, source.path), `${folder}/${index}.go`);
    replaced.set(posix.join(session.root, home, PACKAGE, 'probe.go'), `${folder}/probe.go`);
  }
  const overlay = `${folder}/overlay.json`;
  await session.write(`${folder}/probe.go`, await readFile(new URL('probe.go', import.meta.url)));
  await session.write(overlay, Buffer.from(JSON.stringify({ Replace: Object.fromEntries(replaced) })));
  const { output: flags } = await session.execute('go env GOFLAGS 2>/dev/null', { env: GO_ENV });
  await shim(rig, 'go', `export GOFLAGS=${quote(`${flags} -overlay=${overlay}`)} REDGREEN_PROBE_LOG=${quote(log)}`);
  await rig.run(files);
}

/** Every line keeps its number, by which a probe finds its statement on the stack. */
function instrumented({ text, sites }: Probed<GoStatement>, importPath: string): string {
  const once = (key: 'packageEnd' | 'bodyStart', added: string): [number, string][] =>
    [...new Set(sites.map(({ statement }) => statement[key]))].map((offset) => [offset, added]);
  return withInsertions(text, [
    ...once('packageEnd', `; import ${PACKAGE} ${JSON.stringify(importPath)}`),
    ...once('bodyStart', `var redgreenCall ${PACKAGE}.Call; defer redgreenCall.Leave(); `),
    ...sites.flatMap(({ id, path, line, statement: { start, end, variables } }): [number, string][] => {
      const site = `${PACKAGE}.Site{${[id, path, line, variables.join(' ')].map((it) => JSON.stringify(it)).join(', ')}}`;
      const values = `func() []interface{} { return []interface{}{${variables.join(', ')}} }`;
      const before: [number, string] = [start, `redgreenCall.Before(${site}, ${values}); `];
      return end === null ? [before] : [before, [end, '; redgreenCall.After()']];
    }),
  ]);
}
