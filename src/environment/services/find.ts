import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Requirement } from '../../core/task/runtimes.ts';
import { type Server, serverSchema, settingsSchema } from '../../core/task/settings.ts';
import { ENGINES } from '../../languages/servers/index.ts';
import type { TreeFiles } from '../../lib/files.ts';
import type { CiFacts, DeclaredContainer } from '../ci/facts.ts';
import { createdBy, startedBy } from './commands.ts';
import { type Connection, connectionsIn, onLoopback, urlsIn, type Variables } from './connections.ts';
import { clientsIn, type EnvFile, launchedIn, readEnvFiles, readManifests, readTests, type Text } from './files.ts';
import { missingNote, readContainer } from './images.ts';
import { isSameServer, type Mention, portOf, serverOf } from './mention.ts';

export interface FoundServices {
  readonly services: readonly { readonly service: Server; readonly file: string }[];
  /** Variables that lead the tests to the services. They replace those of the same name in the facts. */
  readonly env: Variables;
  /** The file that each of those variables was read from. */
  readonly envFiles: Variables;
  readonly requirements: readonly Requirement[];
  /** A sentence for each service that is missing. */
  readonly notes: readonly string[];
}

/** More than this are a cluster or a choice of versions, which one test run does not need. */
const MAX_OF_A_KIND = 2;
const MAX_VARIABLES = 30;
/** A command that may start containers, by itself or through a script. */
const MAY_START_CONTAINERS = /docker|compose|podman|(?<![a-z])(?:db|database|services?|infra|up)(?![a-z])/i;
/** A compose file also holds proxies, consoles and the application, which no test misses. */
const OTHER_SERVERS =
  /elasticsearch|opensearch|rabbitmq|kafka|memcached|minio|localstack|mssql|oracle|cassandra|clickhouse|cockroach|neo4j|dynamodb|meilisearch/i;

/**
 * Finds the servers that the tests need. What CI starts for them decides. Only where CI does not show that do the compose
 * files, the env files and the tests' own URLs count, and then only for a server whose client is a dependency.
 */
export async function findServices(base: TreeFiles, facts: CiFacts): Promise<FoundServices> {
  const isCiComplete = showsAllServers(facts);
  const manifests = await readManifests(base);
  const clients = clientsIn(manifests);
  const tests = clients.length > 0 ? await readTests(base) : [];
  const launched = launchedIn(manifests, tests);
  // Tests that start a server of their own do not need the one that the application is developed with.
  const possible = isCiComplete ? [] : clients.filter((use) => !launched.some((it) => it.use === use));
  const isPossible = ({ use }: Mention): boolean => possible.includes(use);
  const envFiles = await readVariables(base, facts, isCiComplete);

  const containers = facts.containers
    .flatMap((it) => readContainer(it, namesHost(envFiles, it.name)) ?? [])
    .filter((it) => isOfCi(it) || isPossible(it));
  const declared = [...containers, ...startedBy(facts.steps)];
  const usual = [...declared.map(({ use }) => use), ...clients].find((use) => use !== 'redis');
  const connections = envFiles.flatMap(({ variables, file }) => connectionsIn(variables, file, usual));
  const named = [...declared, ...connections.filter(isPossible)];
  const inTests = urlsOfTests(tests).filter(isPossible);
  const servers = distinct([...named, ...inTests.filter(({ use }) => !named.some((it) => it.use === use))]);

  const isStarted = (mention: Mention): boolean => servers.some((server) => isSameServer(mention, server));
  const describe = (server: Mention): Server => {
    const created = createdBy(facts.steps).map((it) => ({ ...it, port: server.port }));
    const mentions = [...connections, ...created, ...declared, ...inTests];
    return serverOf(
      server,
      mentions.filter((it) => isSameServer(it, server)),
    );
  };
  const programs = launched.filter(({ use }) => !servers.some((it) => it.use === use));
  const replaced = containers.filter(isStarted);
  return {
    services: [
      ...servers.map((server) => ({ service: describe(server), file: server.file })),
      ...programs.map(({ use, file }) => ({ service: serverSchema.parse({ use, start: false }), file })),
    ],
    ...variablesToSet(envFiles, connections.filter(isStarted), facts.containers),
    requirements: [...replaced, ...programs].flatMap(({ requirements }) => requirements),
    notes: [...new Set(missingNotes(facts.containers, isCiComplete))],
  };
}

function isOfCi({ file }: { readonly file: string }): boolean {
  return /^\.(?:github\/|travis\.)/.test(file);
}

/** Whether CI starts servers and no compose file, or runs the tests and plainly starts nothing. */
function showsAllServers({ containers, steps, testSteps }: CiFacts): boolean {
  const commands = [...steps.map(({ run }) => run), ...testSteps.map(({ command }) => command)].join('\n');
  if (containers.some(isOfCi) || startedBy(steps).length > 0) return !/\bcompose\b/.test(commands);
  return testSteps.length > 0 && !MAY_START_CONTAINERS.test(commands);
}

/** CI's variables, and then those of the env files. Where CI shows all, an example counts only if CI names it. */
async function readVariables(base: TreeFiles, facts: CiFacts, isCiComplete: boolean): Promise<EnvFile[]> {
  const ofCi = [...Map.groupBy(Object.entries(facts.env), ([name]) => facts.envFiles[name] ?? '')].map(
    ([file, variables]) => ({ file, variables: Object.fromEntries(variables), isExample: false }),
  );
  const isUsed = ({ file, isExample }: EnvFile): boolean =>
    !isExample || !isCiComplete || facts.steps.some(({ run }) => run?.includes(posix.basename(file)));
  return [...ofCi, ...(await readEnvFiles(base, Object.keys(facts.env))).filter(isUsed)];
}

function namesHost(envFiles: readonly EnvFile[], host: string): boolean {
  return envFiles.some(({ variables }) => !isDeepStrictEqual(variables, onLoopback(variables, [host])));
}

/** Another port or host in a test is more likely an example than a server. */
function urlsOfTests(tests: readonly Text[]): Mention[] {
  return tests
    .flatMap(({ text, file }) => urlsIn(text, file))
    .filter((url) => /^(?:localhost|127\.0\.0\.1)$/.test(url.host) && portOf(url) === ENGINES[url.use].usualPort);
}

/** One mention for each port. */
function distinct(mentions: readonly Mention[]): Mention[] {
  const firstOnPort = mentions.filter((it) => it === mentions.find((other) => portOf(other) === portOf(it)));
  return [...Map.groupBy(firstOnPort, ({ use }) => use).values()].flatMap((kind) => kind.slice(0, MAX_OF_A_KIND));
}

/** Takes an example's variables for the connections, and from any other file only those whose host must change. */
function variablesToSet(
  envFiles: readonly EnvFile[],
  connections: readonly Connection[],
  containers: readonly DeclaredContainer[],
): Pick<FoundServices, 'env' | 'envFiles'> {
  const hosts = containers.flatMap((it) => (readContainer(it, false) ? it.name : []));
  const found = envFiles.flatMap(({ file, variables, isExample }) => {
    const connecting = connections.flatMap((it) => (it.file === file ? Object.entries(it.variables) : []));
    const rewritten = isExample ? [] : Object.entries(onLoopback(variables, hosts));
    return [...rewritten, ...connecting]
      .filter(([name, value]) => isExample || value !== variables[name])
      .map(([name, value]) => ({ name, value, file }));
  });
  const kept = found
    .filter(({ name, value }) => settingsSchema.shape.env.safeParse({ [name]: value }).success)
    .slice(0, MAX_VARIABLES);
  return {
    env: Object.fromEntries(kept.map(({ name, value }) => [name, value])),
    envFiles: Object.fromEntries(kept.map(({ name, file }) => [name, file])),
  };
}

function missingNotes(containers: readonly DeclaredContainer[], isCiComplete: boolean): string[] {
  return containers
    .filter((it) => !readContainer(it, false) && (isOfCi(it) || (!isCiComplete && OTHER_SERVERS.test(it.image))))
    .map(missingNote);
}
