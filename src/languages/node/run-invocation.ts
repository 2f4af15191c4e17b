import { readFile } from 'node:fs/promises';
import type { Report } from '../report.ts';
import type { Execution, Session } from '../session.ts';
import type { Part } from '../test-run.ts';
import { type Call, lineToRun, lineToType } from './invocation.ts';

/** Starts each in turn and reads its report, until one reaches the time limit. */
export async function runCalls(session: Session, calls: readonly Call[]): Promise<Part[]> {
  const parts: Part[] = [];
  for (const call of calls) {
    if (parts.at(-1)?.exitCode !== null) parts.push(await runCall(session, call));
  }
  return parts;
}

function runCall(session: Session, call: Call): Promise<Part> {
  const { runner, files, program } = call;
  return session.withScratchFolder(async (folder) => {
    const reportPath = `${folder}/report.json`;
    const reporterPath = `${folder}/${runner.reporter}`;
    if (runner.reporter) {
      await session.write(reporterPath, await readFile(new URL(`reporters/${runner.reporter}`, import.meta.url)));
    }
    const lenient = files.length > 0 && runner.allowNoTests ? [runner.allowNoTests] : [];
    const execution = await session.execute(lineToRun(call, [...runner.flags(reportPath, reporterPath), ...lenient]), {
      env: { REDGREEN_REPORT: reportPath, REDGREEN_FILES: JSON.stringify(files) },
    });

    const text = await session.read(reportPath);
    const report = text === null ? null : runner.parse(text);
    return { ...execution, command: lineToType(call), report: program && !text ? silent(program, execution) : report };
  });
}

/** A file that reported nothing has no tests, or did not load. `node --test` says the same of it. */
function silent(file: string, { exitCode, output }: Execution): Report {
  return { tests: [], loadFailures: exitCode === 0 ? [] : [{ file, message: output }] };
}
