import type Docker from 'dockerode';
import { UsageError } from '../../lib/usage-error.ts';
import type { Image } from '../isolation.ts';

/** An image points these at folders of its own, which commands cannot write. */
const WRITTEN_TO = ['HOME', 'GOPATH', 'CARGO_HOME', 'MAVEN_CONFIG', 'GRADLE_USER_HOME'];

/** `allowed` starts with the default. Nothing is ever pulled: what runs is what the operator put there. */
export async function findImage(docker: Docker, allowed: readonly string[], wanted: string | null): Promise<Image> {
  const name = wanted === null ? allowed[0] : allowed.find((image) => image.toLowerCase() === wanted.toLowerCase());
  if (name === undefined) {
    throw new UsageError(
      `The image ${JSON.stringify(wanted)} is not on the operator's list. Set \`image\` to one of ${allowed.join(', ')}, or have it added to AGENT_IMAGES.`,
    );
  }
  const { Id, Config } = await docker
    .getImage(name)
    .inspect()
    .catch((error: { statusCode?: number }) => {
      if (error.statusCode !== 404) throw error;
      throw new UsageError(`The image ${name} is not on the worker: run \`docker pull ${name}\` there.`);
    });
  const variables = (Config.Env ?? []).map((entry): [string, string] => {
    const [key = '', ...value] = entry.split('=');
    return [key, value.join('=')];
  });
  return { id: Id, env: Object.fromEntries(variables.filter(([key]) => !WRITTEN_TO.includes(key))) };
}
