import { posix } from 'node:path';
import type { Service } from '../domain/settings.ts';
import { quote } from './shell-line.ts';
import type { Suite } from './toolchain.ts';

const POLL_SECONDS = 0.2;
const STOP_POLLS = 15;
const SHOWN_LOG_LINES = 30;

/** Every command has its own network and processes, so each command of a test run starts the services for itself. */
export function withServices(services: readonly Service[], suite: Suite): Suite {
  return {
    level: suite.level,
    commandFor: (files) => suite.commandFor(files),
    run: (session, files) =>
      session.withScratchFolder((logs) =>
        suite.run(
          session.wrapping((line) => `exec bash -c ${quote(script(services, session.root, logs))} bash ${quote(line)}`),
          files,
        ),
      ),
  };
}

/** A service of the whole repository, as a folder's project starts it. */
export function fromRoot(service: Service, folder: string): Service {
  const atRoot = (line: string): string => `cd ${posix.relative(`/${folder}`, '/') || '.'}\n${line}`;
  return { ...service, run: atRoot(service.run), ready: service.ready && atRoot(service.ready) };
}

/** Job control gives each service a process group, so that all of it is asked to stop and can leave its data sound. */
function script(services: readonly Service[], root: string, logs: string): string {
  const starts = services.map((service, index) => start(service, root, quote(`${logs}/${index}.log`)));
  return `groups=
stop() {
  kill -TERM -- $groups
  for _ in $(seq ${STOP_POLLS}); do kill -0 -- $groups || break; sleep ${POLL_SECONDS}; done
} 2>/dev/null
trap stop EXIT
${starts.join('\n')}
sh -c "$1"`;
}

/** A service that exits with 0 may have left a daemon behind, so only a failure ends the wait early. */
function start({ run, port, ready, seconds }: Service, root: string, log: string): string {
  const probes = [port !== null && `(exec 3<>/dev/tcp/localhost/${port})`, ready !== null && `sh -c ${quote(ready)}`];
  const probe = probes.filter(Boolean).join(' && ') || 'true';
  return `set -m
(cd ${quote(root)} && exec sh -c ${quote(run)}) >${log} 2>&1 </dev/null &
set +m
service=$! groups="$groups -$!" deadline=$((SECONDS + ${seconds}))
until (cd ${quote(root)} && ${probe}) >/dev/null 2>&1; do
  if [ $SECONDS -gt $deadline ] || { ! kill -0 $service && ! wait $service; } 2>/dev/null; then
    printf '%s\\n' ${quote(`A service did not become ready: ${run}`)}
    tail -n ${SHOWN_LOG_LINES} ${log}
    exit 126
  fi
  sleep ${POLL_SECONDS}
done`;
}
