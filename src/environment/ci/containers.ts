// Workflows and compose files describe a container in nearly the same way.
import { posix } from 'node:path';
import { parseEnv } from 'node:util';
import { z } from 'zod';
import { type Documents, listOf, mapOf, optionalText, text, type Variables } from './documents.ts';
import type { DeclaredContainer } from './facts.ts';

const MAX_PORT = 65_535;
const MAX_CONTAINERS = 50;
const MAX_ENV_FILES = 5;
const MAX_VALUE_CHARS = 2000;
/** Marks a value that is not known, as an expression does in a workflow. */
const UNKNOWN = '${{';
const COMPOSE_VARIABLE = /\$\$|\$(\w+)|\$\{(\w+)(?::?([-?])([^}]{0,200}))?\}/g;

const port = z.union([
  text,
  z.object({ target: text, published: optionalText }).transform((it) => `${it.published ?? it.target}:${it.target}`),
]);
const variables = z.union([
  z.array(text).transform((lines) => Object.fromEntries(lines.flatMap((it) => assigned(it)))),
  mapOf(text),
]);

export const containerSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { image: value } : value),
  z.object({
    image: text,
    env: mapOf(text),
    environment: variables.catch({}),
    env_file: listOf(z.union([text, z.object({ path: text }).transform(({ path }) => path)])),
    ports: listOf(port),
    command: listOf(text),
  }),
);
type Container = z.infer<typeof containerSchema>;

const composeSchema = z.object({ services: mapOf(containerSchema) });

/** `fill` replaces the variables or expressions in a value. What is then still unknown is left out. */
export function declaredContainers(
  file: string,
  containers: Readonly<Record<string, Container>>,
  fill: (text: string) => string,
): DeclaredContainer[] {
  const known = (value: string): string[] =>
    [fill(value.slice(0, MAX_VALUE_CHARS))].filter((it) => !it.includes(UNKNOWN));
  return Object.entries(containers)
    .slice(0, MAX_CONTAINERS)
    .map(([name, { image, env, environment, ports, command }]) => ({
      file,
      name,
      // An image whose tag is not known still says which server it is.
      image: fill(image)
        .replace(/:[^:/]*\$\{\{.*/s, '')
        .trim(),
      env: Object.fromEntries(
        Object.entries({ ...env, ...environment }).flatMap(([key, value]) => known(value).map((it) => [key, it])),
      ),
      ports: ports.flatMap(known).flatMap(portsOf),
      command: known(command.join(' '))[0] || null,
    }))
    .filter(({ image }) => image !== '' && !image.includes(UNKNOWN));
}

export function composeContainers(documents: Documents, file: string): DeclaredContainer[] {
  // People copy the example to the name that compose reads.
  const variablesIn = (name: string): Variables => {
    const path = posix.join(posix.dirname(file), name);
    const [source = ''] = ['', '.example', '.sample', '.template'].flatMap((end) => documents.text(path + end) ?? []);
    return parseEnv(source) as Variables;
  };
  const values = new Map(Object.entries(variablesIn('.env')));
  const fill = (value: string): string =>
    value.replace(COMPOSE_VARIABLE, (written, bare, braced, operator, fallback) =>
      written === '$$' ? '$' : values.get(bare ?? braced) || (operator === '-' ? fallback : UNKNOWN),
    );
  const services = Object.entries(documents.read(file, composeSchema)?.services ?? {})
    .slice(0, MAX_CONTAINERS)
    .map(([name, it]) => [
      name,
      { ...it, env: Object.assign({}, ...it.env_file.slice(0, MAX_ENV_FILES).map(variablesIn)) },
    ]);
  return declaredContainers(file, Object.fromEntries(services), fill);
}

/** A name alone takes its value from outside the file. */
function assigned(line: string): [string, string][] {
  const [name = '', ...value] = line.split('=');
  return [[name, value.length > 0 ? value.join('=') : `\${${name}}`]];
}

/** Reads `5432`, `5433:5432/tcp` and `127.0.0.1:5433:5432`. A port that Docker would choose is the container's own. */
function portsOf(written: string): DeclaredContainer['ports'] {
  const [container = 0, host] = written
    .replace(/\/tcp$/, '')
    .split(':')
    .reverse()
    .map(Number);
  const ports = { host: host || container, container };
  return Object.values(ports).every((it) => Number.isInteger(it) && it > 0 && it <= MAX_PORT) ? [ports] : [];
}
