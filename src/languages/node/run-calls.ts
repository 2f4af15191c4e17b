import type { Execution } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import type { CommandRun, Report } from '../test-run.ts';
import { lineToRun, lineToType, type RunnerCall } from './invocation.ts';
import { scriptsIn } from './preload.ts';
import { runWatched } from './watch.ts';

type Reported = Execution & Pick<CommandRun, 'report'>;

/** Runs the calls in order and reads their reports, until one reaches the time limit. */
export async function runCalls(session: Session, calls: readonly RunnerCall[]): Promise<CommandRun[]> {
  const runs: CommandRun[] = [];
  for (const call of calls) {
    if (runs.at(-1)?.exitCode !== null) runs.push(await runCall(session, call));
  }
  return runs;
}

async function runCall(session: Session, call: RunnerCall): Promise<CommandRun> {
  const { runner, program } = call;
  const run = await (runner.needsPreload ? runPreloaded(session, call) : runWithFlags(session, call));
  const isEmpty = !run.report?.tests.length && !run.report?.loadFailures.length;
  const report = program && isEmpty ? emptyReport(program, run) : run.report;
  const mayBeCoverage = runner.judgesCoverage && run.exitCode === 1 && !isEmpty;
  return { exitCode: mayBeCoverage ? 0 : run.exitCode, output: run.output, command: lineToType(call), report };
}

async function runPreloaded(session: Session, call: RunnerCall): Promise<Reported> {
  const { reports, ...execution } = await runWatched(session, lineToRun(call, []), [call.runner]);
  return { ...execution, report: joinReports(reports) };
}

async function runWithFlags(session: Session, call: RunnerCall): Promise<Reported> {
  const { runner, files } = call;
  const scripts = await scriptsIn('reporters', runner.reporter ? ['record.cjs', runner.reporter] : []);
  return session.withScratchFolder(async (folder) => {
    const [reportPath, printedPath] = [`${folder}/report`, `${folder}/printed`];
    const lenient = files.length > 0 && runner.allowNoTests ? [runner.allowNoTests] : [];
    const line = lineToRun(call, [...runner.flags(reportPath, `${folder}/${runner.reporter}`), ...lenient]);
    const lines = { report: `${line} >${quote(reportPath)}`, details: saving(`${line} 2>&1`, printedPath) };
    const execution = await session.execute(runner.prints ? lines[runner.prints] : line, {
      env: { ...runner.env, REDGREEN_REPORT: reportPath, REDGREEN_FILES: JSON.stringify(files) },
    });

    const text = await session.read(reportPath);
    const output = runner.prints === 'details' ? await session.read(printedPath) : execution.output;
    return { ...execution, report: text === null && !runner.prints ? null : runner.parse(text ?? '', output ?? '') };
  }, scripts);
}

/** Copies a line's standard output to a file, in full, and keeps its exit code. */
export function saving(line: string, path: string): string {
  const status = quote(`${path}.status`);
  return `{ (${line}\n); echo $? >${status}; } | tee ${quote(path)}; exit "$(cat ${status})"`;
}

/** Null if there is none, or if any is missing, since that one may have held a failure. */
export function joinReports(reports: readonly (Report | null)[]): Report | null {
  const read = reports.filter((report) => report !== null);
  if (read.length === 0 || read.length < reports.length) return null;
  return {
    tests: read.flatMap(({ tests }) => tests),
    loadFailures: read.flatMap(({ loadFailures }) => loadFailures),
    isPartial: read.some(({ isPartial }) => isPartial),
  };
}

/** A file that reported nothing has no tests, or did not load. `node --test` says the same of it. */
function emptyReport(file: string, { exitCode, output }: Execution): Report {
  return { tests: [], loadFailures: exitCode === 0 ? [] : [{ file, message: output }] };
}
