// The bash that starts services, runs a command and stops them again.
import { RUNTIME_TITLES } from '../../core/task/runtimes.ts';
import type { CommandService, Server, Service } from '../../core/task/settings.ts';
import { quote } from '../shell-line.ts';
import { ENGINES } from './index.ts';

const POLL_SECONDS = 0.05;
const STOP_POLLS = 60;
const SHOWN_LOG_LINES = 30;

export type PlacedService = Service & {
  /** The shell command that enters the folder where the repository's own commands for the service run. */
  readonly enter: string;
};

/**
 * Job control gives each service a process group, so that all its processes get the signal. The data is in the
 * temporary folder, which a sandbox keeps in memory.
 */
export function servicesScript(services: readonly PlacedService[]): string {
  const starts = services.map((service, index) => {
    const start = service.use ? provideServer(service, service.enter) : startCommand(service, service.enter);
    return `data="$folder/${index}" log="$folder/${index}.log" deadline=$((SECONDS + ${service.seconds}))\n${start}`;
  });
  return `groups= stops= folder=$(mktemp -d "\${TMPDIR:-/tmp}/redgreen-XXXXXX")
stop() {
  eval "$stops"
  for _ in $(seq ${STOP_POLLS}); do kill -0 -- $groups || break; sleep ${POLL_SECONDS}; done
  rm -rf "$folder"
} 2>/dev/null
fail() {
  printf 'A service did not become ready: %s\\n' "$1"
  tail -n ${SHOWN_LOG_LINES} "$log" 2>/dev/null
  exit 126
}
trap stop EXIT
${starts.join('\n')}
"$@"`;
}

/**
 * Returns bash that sets `$template` to the server's empty data folder, which it creates unless it exists. Null for a
 * server that starts quickly without one.
 */
export function templateScript({ use }: Server): string | null {
  const { template } = ENGINES[use];
  if (!template) return null;
  return `template="$HOME/.redgreen-${use}-$(${template.version} | cksum | cut -d ' ' -f 1)"
[ -d "$template" ] || (data=$(mktemp -d "$template-XXXXXX") && ${template.create} && mv "$data" "$template")`;
}

function startCommand({ run, port, ready }: CommandService, enter: string): string {
  const probes = [port !== null && accepts(port), ready !== null && `sh -c ${quote(ready)}`].filter(Boolean);
  return launch(run, `${enter} && exec sh -c ${quote(run)}`, [enter, ...probes].join(' && '), 'TERM');
}

function provideServer(server: Server, enter: string): string {
  const programs = Object.entries(ENGINES[server.use].programVariables ?? {});
  const exports = programs.map(([name, program]) => `export ${name}="$(command -v ${program})"`);
  return [...exports, ...(server.start ? [startServer(server, enter)] : [])].join('\n');
}

function startServer(settings: Server, enter: string): string {
  const engine = ENGINES[settings.use];
  const server = { ...settings, port: settings.port ?? engine.usualPort };
  const title = `${RUNTIME_TITLES[server.use]} on port ${server.port}`;
  const step = (lines: string, what = title): string => `{ ${lines}; } >>"$log" 2>&1 </dev/null || fail ${quote(what)}`;
  const template = templateScript(server);
  const defaults = Object.entries(engine.clientDefaults?.(server) ?? {});
  return [
    // Without a sandbox, the port may belong to a server of the machine, whose data the tests must not reach.
    step(`! ${accepts(server.port)} 2>/dev/null`, `${title}, which is already in use`),
    step(template === null ? 'mkdir "$data"' : `${template} && cp -Rp "$template" "$data"`),
    launch(title, `exec ${engine.run(server)}`, engine.ready(server), engine.stopSignal),
    ...(engine.configure?.(server) ?? []).map((line) => step(`( ${line} )`)),
    ...defaults.map(([name, value]) => `[ -n "\${${name}-}" ] || export ${name}=${quote(value)}`),
    ...(server.init === null ? [] : [step(`(${enter} && exec sh -c ${quote(server.init)})`, server.init)]),
  ].join('\n');
}

function accepts(port: number): string {
  return `(exec 3<>/dev/tcp/localhost/${port})`;
}

/** A service that exits with 0 may have left a daemon behind, so only a failure ends the wait early. */
function launch(title: string, run: string, probe: string, stopSignal: string): string {
  return `set -m
(${run}) >>"$log" 2>&1 </dev/null &
set +m
service=$! groups="$groups -$!" stops="kill -${stopSignal} -- -$!; $stops"
until ( ${probe} ) >/dev/null 2>&1 </dev/null; do
  if [ $SECONDS -gt $deadline ] || { ! kill -0 $service && ! wait $service; } 2>/dev/null; then fail ${quote(title)}; fi
  sleep ${POLL_SECONDS}
done`;
}
