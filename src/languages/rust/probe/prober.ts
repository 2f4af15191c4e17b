import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { type FailedTest, type Place, type Probed, type Prober, type Rig, shim, withInsertions } from '../../probes.ts';
import { quote } from '../../shell-line.ts';
import type { Targets } from '../targets.ts';
import { type RustStatement, statementAt } from './statements.ts';

/** The compiler reports errors of types and of borrowing in separate passes, so the third build is the first sure one. */
const MAX_BUILDS = 3;
const PLACE = /^(?:thread '.{1,500}' panicked| {1,20}) at (.{1,500}\.rs):(\d{1,9}):(\d{1,9}):?$/gm;
const PANIC = /^thread '.{1,500}' panicked at .{1,500}\n(.*)/m;
/** Ends each line that reads a variable, and so shows in the compiler's complaint about it. */
const MARK = /\/\/ probe \d{1,9} \S{1,200}/g;

export function rustProber(targets: Targets): Prober<RustStatement> {
  return {
    prepare: (rig) => shim(rig, 'cargo', 'export RUST_BACKTRACE=1 RUST_LIB_BACKTRACE=0'),
    placesOf: (failure) => placesOf(failure, targets),
    errorOf: (message) => PANIC.exec(message)?.[1] ?? '',
    statementAt,
    runProbed,
  };
}

/** A backtrace shortens the paths in the folder where the test runs, which is its package's. */
function placesOf({ file, message }: FailedTest, targets: Targets): Place[] {
  const places = [...message.matchAll(PLACE)].map(([, path = '', line, column]) => ({
    path: path.startsWith('./') ? posix.join(targets.packageOf(file ?? ''), path) : path,
    line: Number(line),
    column: Number(column),
  }));
  // The panic and its backtrace name one line with two columns.
  return places.filter((it, index) => it.path !== places[0]?.path || it.line !== places[0].line || index === 0);
}

/** Which variables can still be borrowed takes the compiler to tell, so those that it refuses are left out in turn. */
async function runProbed(rig: Rig, sources: readonly Probed<RustStatement>[], files: readonly string[]): Promise<void> {
  const { session, folder } = rig;
  if (!(await compileFromCopy(rig, sources))) return;
  const runtime = await readFile(new URL('probe.rs', import.meta.url));
  const refused = new Set<string>();
  for (let build = 0; build < MAX_BUILDS; build++) {
    // Cargo watches the checkout's files and not their copies. It is the new date of this one that makes it build again.
    await session.write(`${folder}/probe.rs`, runtime);
    for (const source of sources) {
      await session.write(`${folder}/copy/${source.path}`, Buffer.from(instrumented(source, folder, refused)));
    }
    const { tests, loadFailures, output } = await rig.run(files);
    const errors = [output, ...loadFailures.map(({ message }) => message)].join('\n');
    const blamed = (errors.match(MARK) ?? []).filter((mark) => !refused.has(mark));
    if (tests.length > 0 || blamed.length === 0) return;
    for (const mark of blamed) refused.add(mark);
  }
}

/**
 * Cargo and the tests stay in the checkout, and only the compiler is sent to a copy. What a wrapper builds is kept
 * apart from what later runs use, and the dependencies are not built again. The probed files are made before the rest
 * is copied, so that no link can lead a write back into the checkout.
 */
async function compileFromCopy(rig: Rig, sources: readonly Probed<RustStatement>[]): Promise<boolean> {
  const { session, folder, log } = rig;
  const [copy, wrapper] = [quote(`${folder}/copy`), quote(`${folder}/compile`)];
  const script = `#!/bin/sh\nif [ . -ef ${quote(session.root)} ]; then cd ${copy}; fi\nexec "$@" --cap-lints allow\n`;
  await session.write(`${folder}/compile`, Buffer.from(script));
  await shim(rig, 'cargo', `export RUSTC_WORKSPACE_WRAPPER=${wrapper} REDGREEN_PROBE_LOG=${quote(log)}`);
  const places = sources.map(
    ({ path }) => `mkdir -p ${copy}/${quote(posix.dirname(path))} && : >${copy}/${quote(path)}`,
  );
  const copied = await session.step(
    [`chmod +x ${wrapper}`, ...places, `{ cp -RPn ./* ${copy} || true; }`].join(' && '),
  );
  return copied.ok;
}

function instrumented({ text, sites }: Probed<RustStatement>, folder: string, refused: ReadonlySet<string>): string {
  const insertions = sites.flatMap(({ id, statement: { start, end, variables } }): [number, string][] => {
    const reads = variables
      .map((name) => ({ name, mark: `// probe ${id} ${name}` }))
      .filter(({ mark }) => !refused.has(mark))
      // The compiler quotes the lines next to one that it refuses.
      .map(({ name, mark }) => `\n\nredgreen_guard.add("${name}", redgreen::Value(&${name}).show()); ${mark}\n\n`);
    const probe = `let _redgreen_guard = {
      #[path = ${JSON.stringify(`${folder}/probe.rs`)}] mod redgreen;
      let mut redgreen_guard = redgreen::Guard::new(${id});
      if redgreen_guard.is_armed {${reads.join('')}}
      redgreen_guard
    };\n`;
    if (end === null) return [[start, probe]];
    return [
      [start, `{ ${probe}`],
      [end, ' }'],
    ];
  });
  return withInsertions(text, insertions);
}
