// Gets reports from the runners that a line of shell comes to start, however it starts them.
import type { Execution } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import type { Report } from '../test-run.ts';
import { LINTER } from './plan.ts';
import { installPreload, scriptsIn } from './preload.ts';
import { nodeTest } from './runners/node-test.ts';
import type { Runner } from './runners/runner.ts';

const MAX_STARTS = 1000;
/** Stands for the path of a report, which differs for each process. */
const PLACEHOLDER = '@report@';

export interface Watched extends Execution {
  /** One for each start of a runner, in order. Null for a start that left no readable report. */
  readonly reports: readonly (Report | null)[];
}

export async function runWatched(session: Session, line: string, runners: readonly Runner[]): Promise<Watched> {
  const names = ['preload.cjs', 'record.cjs', ...runners.flatMap(({ reporter }) => reporter ?? [])];
  const scripts = await scriptsIn('reporters', names);
  return session.withScratchFolder(async (folder) => {
    const log = `${folder}/started`;
    const flagsOf = (runner: Runner): string[] => runner.flags(PLACEHOLDER, `${folder}/${runner.reporter}`);
    await installPreload(session, folder, runners.includes(nodeTest) ? claimNodeTest(log, flagsOf(nodeTest)) : '');

    const flags = Object.fromEntries(runners.map((runner) => [runner.name, flagsOf(runner)]));
    const execution = await session.execute(`PATH=${quote(folder)}:$PATH; ${line}`, {
      env: {
        REDGREEN_WATCH: JSON.stringify({ log, placeholder: PLACEHOLDER, flags, linter: LINTER.source }),
        REDGREEN_FILES: '[]',
      },
    });

    const starts = (await session.read(log))?.split('\n').filter(Boolean) ?? [];
    if (starts.length > MAX_STARTS) return { ...execution, reports: [null] };
    const reports = [];
    for (const start of starts) {
      const [name = ''] = start.split(' ', 1);
      const text = await session.read(start.slice(name.length + 1));
      const runner = runners.find((it) => it.name === name);
      reports.push(runner && text !== null ? runner.parse(text) : null);
    }
    return { ...execution, reports };
  }, scripts);
}

/** Does in shell what the preload does for other runners, since `node --test` reads its flags before any preload. */
function claimNodeTest(log: string, flags: readonly string[]): string {
  const words = flags.map((flag) => flag.split(PLACEHOLDER).map(quote).join('"$report"'));
  return `case "\${REDGREEN_WATCH:+watched} $* " in
  *' --test-reporter'*) ;;
  watched*' --test '*)
    unset REDGREEN_WATCH
    report=${quote(log)}-$$
    echo "${nodeTest.name} $report" >>${quote(log)}
    set -- ${words.join(' ')} "$@" ;;
esac`;
}
