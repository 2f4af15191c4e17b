import { posix } from 'node:path';
import { z } from 'zod';
import { type Requirement, runtimeNameSchema } from '../../core/task/runtimes.ts';
import { composeContainers } from './containers.ts';
import { type Documents, listOf, mapOf, optionalText, text, type Variables } from './documents.ts';
import type { CiFacts } from './facts.ts';
import { tested, versionsOfImage } from './versions.ts';

const MAX_COMPOSE_FILES = 5;

const schema = z.object({
  image: optionalText,
  build: z.object({ dockerfile: optionalText, args: mapOf(text) }).catch({ dockerfile: null, args: {} }),
  dockerFile: optionalText,
  dockerComposeFile: listOf(text),
  service: optionalText,
  features: mapOf(z.union([text, z.object({ version: text }).transform(({ version }) => version)])),
});

/** A feature is installed over the image, so its version replaces the image's. */
export function readDevContainer(documents: Documents, file: string): Pick<CiFacts, 'requirements' | 'containers'> {
  const config = documents.read(file, schema);
  if (!config) return { requirements: [], containers: [] };
  const beside = (name: string): string => posix.join(posix.dirname(file), name);
  const composeFiles = config.dockerComposeFile.slice(0, MAX_COMPOSE_FILES);
  const containers = composeFiles.flatMap((name) => composeContainers(documents, beside(name)));
  const own = containers.find(({ name }) => name === config.service);
  const dockerfile = beside(config.build.dockerfile ?? config.dockerFile ?? 'Dockerfile');
  const image = config.image === null ? own : { image: config.image, file };
  const ofImage = image
    ? versionsOfImage(image.image, image.file)
    : versionsOfImage(baseImage(documents.text(dockerfile) ?? '', config.build.args), dockerfile);
  const ofFeatures = Object.entries(config.features).flatMap(([id, version]): Requirement[] => {
    const runtime = runtimeNameSchema.safeParse(posix.basename(id).split(/[:@]/)[0]).data;
    return runtime ? tested(runtime, version, file) : [];
  });
  return {
    requirements: [...ofFeatures, ...ofImage.filter((it) => !ofFeatures.some(({ runtime }) => runtime === it.runtime))],
    containers: containers.filter((it) => it !== own),
  };
}

function baseImage(dockerfile: string, given: Variables): string {
  const defaults = [...dockerfile.matchAll(/^ARG +(\w+)=["']?([^\s"']*)/gim)].map(([, name, value]) => [name, value]);
  const values: Variables = { ...Object.fromEntries(defaults), ...given };
  const [, image = ''] = /^FROM +(?:--\S+ +)?(\S{1,300})/im.exec(dockerfile) ?? [];
  return image.replace(/\$\{?(\w+)\}?/g, (_, name: string) => values[name] ?? '');
}
