// Servers that a step starts, with `docker run` or with an action, described as the containers that they amount to.
import { parseLine } from '../../languages/shell-line.ts';
import { containerSchema, declaredContainers } from './containers.ts';
import type { DeclaredContainer, Step } from './facts.ts';
import { linesOf } from './scripts.ts';

/** The options of `docker run` that take no value. */
const SWITCH = /^(?:-[dit]+|--(?:detach|rm|init|privileged|interactive|tty))$|^--[\w-]+=/;

/** For each image, the actions that stand for it, and its variables with the inputs that set them. */
const ACTIONS: readonly { image: string; action: RegExp; port: number; env: Record<string, RegExp> }[] = [
  {
    image: 'postgres',
    action: /postg(?:res|is)/,
    port: 5432,
    env: { POSTGRES_USER: /user(?:name)?$/, POSTGRES_PASSWORD: /password$/, POSTGRES_DB: /(?:db|database)$/ },
  },
  {
    image: 'mysql',
    action: /mysql|mariadb/,
    port: 3306,
    env: {
      MYSQL_USER: /user$/,
      MYSQL_PASSWORD: /(?<!root.)password$/,
      MYSQL_ROOT_PASSWORD: /root.password$/,
      MYSQL_DATABASE: /database$/,
    },
  },
  { image: 'redis', action: /redis/, port: 6379, env: { REDIS_PASSWORD: /password$/ } },
  {
    image: 'mongo',
    action: /mongo/,
    port: 27_017,
    env: { MONGO_INITDB_ROOT_USERNAME: /username$/, MONGO_INITDB_ROOT_PASSWORD: /password$/ },
  },
];

export function containersOfStep(step: Step): DeclaredContainer[] {
  const found = [...ofAction(step), ...linesOf(step).flatMap(({ text }) => ofDockerRun(text))];
  const parsed = found.map(({ name, ...container }) => [name, containerSchema.parse(container)]);
  return declaredContainers(step.file, Object.fromEntries(parsed), (value) => value);
}

interface Written {
  readonly name: string;
  readonly [key: string]: unknown;
}

function ofAction({ uses, with: inputs }: Step): Written[] {
  const name = uses?.split(/[/@]/)[1]?.toLowerCase() ?? '';
  const input = (pattern: RegExp): string | undefined => Object.entries(inputs).find(([key]) => pattern.test(key))?.[1];
  return ACTIONS.filter(({ action }) => action.test(name)).map(({ image, port, env }) => {
    const replicaSet = input(/replica.set$/);
    return {
      name: image,
      // MariaDB's version numbers are not MySQL's.
      image: [/maria/.test(name + inputs.distribution) ? 'mariadb' : image, input(/version$/) ?? []].flat().join(':'),
      env: Object.fromEntries(Object.entries(env).map(([variable, pattern]) => [variable, input(pattern)])),
      ports: `${input(/(?<!container.)port$/) ?? port}:${port}`,
      command: replicaSet && `--replSet ${replicaSet}`,
    };
  });
}

/** Only a container that runs in the background can serve the tests. */
function ofDockerRun(line: string): Written[] {
  const rest = /^(?:sudo )?docker run (.*)/.exec(line)?.[1] ?? '';
  // The shell never sees an expression, and one whose value is unknown must not hide the other options.
  const words = parseLine(rest.replace(/\$\{\{.*?\}\}/g, "'$${{'"))?.[0]?.map(({ text }) => text) ?? [];
  const options: [string, string][] = [];
  while (words[0]?.startsWith('-')) {
    const word = words.shift() ?? '';
    const [option = '', ...value] = word.split('=');
    options.push([option, SWITCH.test(word) ? value.join('=') : (words.shift() ?? '')]);
  }
  const values = (pattern: RegExp): string[] =>
    options.flatMap(([option, value]) => (pattern.test(option) ? value : []));
  const [image, ...command] = words;
  if (!image || values(/^-[it]*d[it]*$|^--detach$/).length === 0) return [];
  const environment = values(/^(?:-e|--env)$/).filter((it) => it.includes('='));
  return [{ name: values(/^--name$/)[0] ?? image, image, environment, ports: values(/^(?:-p|--publish)$/), command }];
}
