import { posix } from 'node:path';
import { RUNTIME_TITLES, type RuntimeName } from '../core/task/runtimes.ts';
import type { Service } from '../core/task/settings.ts';
import type { Shell } from '../sandbox/types.ts';
import { type InFolder, shellIn } from './folders.ts';
import type { Suite } from './language.ts';
import type { StepResult } from './project.ts';
import { servicesScript, templateScript } from './servers/script.ts';
import { type Session, searchPath, shownAs } from './session.ts';
import { quote } from './shell-line.ts';

/** Services that start in one folder. */
export interface ServiceGroup extends InFolder {
  readonly services: readonly Service[];
  readonly programFolders?: readonly string[];
}

/** Every command has its own network and processes, so each command of a test run starts the services for itself. */
export function withServices(services: readonly Service[], suite: Suite): Suite {
  return {
    level: suite.level,
    commandFor: (...choice) => suite.commandFor(...choice),
    run(session, ...choice): ReturnType<Suite['run']> {
      const placed = services.map((service) => ({ ...service, enter: `cd ${quote(session.root)}` }));
      return suite.run(
        session.wrapping((line) => `exec bash -c ${quote(servicesScript(placed))} bash sh -c ${quote(line)}`),
        ...choice,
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
      run: (command) =>
        shell.run({ ...command, argv: ['bash', '-c', servicesScript(placed), 'bash', ...command.argv] }),
    };
  };
}

/** Rewrites a service of the whole repository so that a project can start it from its own folder. */
export function runFromRoot(service: Service, folder: string): Service {
  const atRoot = (line: string): string => `cd ${posix.relative(`/${folder}`, '/') || '.'}\n${line}`;
  if (service.use) return { ...service, init: service.init && atRoot(service.init) };
  return { ...service, run: atRoot(service.run), ready: service.ready && atRoot(service.ready) };
}

export function runtimesOf(services: readonly Service[]): RuntimeName[] {
  return services.flatMap(({ use }) => use ?? []);
}

/** Creates the servers' empty data folders as part of the install, so that a test run only has to copy them. */
export async function prepareServers(services: readonly Service[], session: Session): Promise<StepResult> {
  for (const service of services) {
    const script = service.use && service.start && templateScript(service);
    if (!service.use || !script) continue;
    const step = await session.step(`bash -c ${quote(script)}`);
    if (!step.ok) return shownAs(`Create ${RUNTIME_TITLES[service.use]}'s data folder`, step);
  }
  return { ok: true };
}
