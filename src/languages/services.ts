import { posix } from 'node:path';
import type { Service } from '../core/task/settings.ts';
import type { Shell } from '../sandbox/types.ts';
import { type InFolder, shellIn } from './folders.ts';
import type { Suite } from './language.ts';
import { searchPath } from './session.ts';
import { quote } from './shell-line.ts';

const POLL_SECONDS = 0.2;
const STOP_POLLS = 15;
const SHOWN_LOG_LINES = 30;

/** Services that start in one folder. */
export interface ServiceGroup extends InFolder {
  readonly services: readonly Service[];
  readonly programFolders?: readonly string[];
}

interface PlacedService extends Service {
  /** The shell command that enters the folder where the service and its probe run. */
  readonly enter: string;
}

/** Every command has its own network and processes, so each command of a test run starts the services for itself. */
export function withServices(services: readonly Service[], suite: Suite): Suite {
  return {
    level: suite.level,
    commandFor: (files, tests) => suite.commandFor(files, tests),
    run(session, files): ReturnType<Suite['run']> {
      const placed = services.map((service) => ({ ...service, enter: `cd ${quote(session.root)}` }));
      return suite.run(
        session.wrapping((line) => `exec bash -c ${quote(script(placed))} bash sh -c ${quote(line)}`),
        files,
      );
    },
  };
}

/** Returns a wrapper that starts all the services for each command of a shell, unless there are none. */
export function serving(groups: readonly ServiceGroup[]): ((shell: Shell) => Shell) | undefined {
  if (groups.every(({ services }) => services.length === 0)) return undefined;
  return (shell) => {
    const placed = groups.flatMap(({ folder, programFolders = [], services }) => {
      const folderShell = shellIn(shell, folder);
      const enter = `cd ${quote(folderShell.root)} && PATH=${searchPath(folderShell, programFolders)}`;
      return services.map((service) => ({ ...service, enter }));
    });
    return {
      root: shell.root,
      home: shell.home,
      run: (command) => shell.run({ ...command, argv: ['bash', '-c', script(placed), 'bash', ...command.argv] }),
    };
  };
}

/** Rewrites a service of the whole repository so that a project can start it from its own folder. */
export function runFromRoot(service: Service, folder: string): Service {
  const atRoot = (line: string): string => `cd ${posix.relative(`/${folder}`, '/') || '.'}\n${line}`;
  return { ...service, run: atRoot(service.run), ready: service.ready && atRoot(service.ready) };
}

/**
 * Job control gives each service a process group, so that all its processes get the signal and can shut down cleanly.
 */
function script(services: readonly PlacedService[]): string {
  const starts = services.map((service, index) => start(service, `"$logs/${index}.log"`));
  return `groups= logs=$(mktemp -d "$HOME/.redgreen-XXXXXX")
stop() {
  kill -TERM -- $groups
  for _ in $(seq ${STOP_POLLS}); do kill -0 -- $groups || break; sleep ${POLL_SECONDS}; done
  rm -rf "$logs"
} 2>/dev/null
trap stop EXIT
${starts.join('\n')}
"$@"`;
}

/** A service that exits with 0 may have left a daemon behind, so only a failure ends the wait early. */
function start({ run, port, ready, seconds, enter }: PlacedService, log: string): string {
  const probes = [port !== null && `(exec 3<>/dev/tcp/localhost/${port})`, ready !== null && `sh -c ${quote(ready)}`];
  const probe = probes.filter(Boolean).join(' && ') || 'true';
  return `set -m
(${enter} && exec sh -c ${quote(run)}) >${log} 2>&1 </dev/null &
set +m
service=$! groups="$groups -$!" deadline=$((SECONDS + ${seconds}))
until (${enter} && ${probe}) >/dev/null 2>&1; do
  if [ $SECONDS -gt $deadline ] || { ! kill -0 $service && ! wait $service; } 2>/dev/null; then
    printf '%s\\n' ${quote(`A service did not become ready: ${run}`)}
    tail -n ${SHOWN_LOG_LINES} ${log}
    exit 126
  fi
  sleep ${POLL_SECONDS}
done`;
}
