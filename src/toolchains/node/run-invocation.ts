import { readFile } from 'node:fs/promises';
import type { Session } from '../session.ts';
import type { Part } from '../test-run.ts';
import { fileArguments, type Invocation, lineToRun, lineToType } from './invocation.ts';

/** Runs the tests in these files, or the script's own choice when there are none, and reads the runner's report. */
export function runInvocation(session: Session, invocation: Invocation, files: readonly string[]): Promise<Part> {
  const { runner } = invocation;
  return session.withScratchFolder(async (folder) => {
    const reportPath = `${folder}/report.json`;
    const reporterPath = `${folder}/${runner.reporter}`;
    if (runner.reporter) {
      await session.write(reporterPath, await readFile(new URL(`reporters/${runner.reporter}`, import.meta.url)));
    }
    const paths =
      files.length > 0
        ? fileArguments(runner, files)
        : ((await runner.expand?.(session, invocation.paths)) ?? invocation.paths);
    const execution = await session.execute(lineToRun(invocation, runner.flags(reportPath, reporterPath), paths), {
      env: { REDGREEN_REPORT: reportPath, REDGREEN_FILES: JSON.stringify(files) },
    });

    const text = await session.read(reportPath);
    const command = lineToType(invocation, paths);
    return { ...execution, command, report: text === null ? null : runner.parse(text) };
  });
}
