// Old commits often have no CI but Travis.
import { z } from 'zod';
import { type Documents, listOf, mapOf, optionalText, text } from './documents.ts';
import type { CiFacts } from './facts.ts';
import { tested } from './versions.ts';

const RUNTIMES = { node_js: 'node', python: 'python', go: 'go', rust: 'rust', jdk: 'java' } as const;
const SERVERS = ['postgresql', 'mysql', 'mariadb', 'redis', 'redis-server', 'mongodb'];

const list = listOf(text);
const jobSchema = z.object({ os: optionalText, node_js: list, python: list, go: list, rust: list, jdk: list });
const matrix = z
  .object({ include: listOf(jobSchema), allow_failures: listOf(jobSchema) })
  .catch({ include: [], allow_failures: [] });
const schema = jobSchema.extend({
  matrix,
  jobs: matrix,
  services: list,
  addons: mapOf(text),
  before_install: list,
  before_script: list,
});

export function readTravis(documents: Documents, file: string): Pick<CiFacts, 'requirements' | 'containers' | 'steps'> {
  const config = documents.read(file, schema);
  if (!config) return { requirements: [], containers: [], steps: [] };
  const jobs = [config, ...config.matrix.include, ...config.jobs.include].filter(
    ({ os }) => (os ?? 'linux') === 'linux',
  );
  const mayFail = [...config.matrix.allow_failures, ...config.jobs.allow_failures];
  const named = [...config.services.map((it) => it.toLowerCase()), ...Object.keys(config.addons)];
  return {
    requirements: (Object.keys(RUNTIMES) as (keyof typeof RUNTIMES)[]).flatMap((key) => {
      const versions = new Set(jobs.flatMap((job) => job[key])).difference(new Set(mayFail.flatMap((job) => job[key])));
      return [...versions].flatMap((version) => tested(RUNTIMES[key], version.replace(/^[a-z]+jdk/, ''), file));
    }),
    containers: SERVERS.filter((name) => named.includes(name)).map((name) => {
      const image = [
        name.replace('postgresql', 'postgres').replace('-server', '').replace('mongodb', 'mongo'),
        config.addons[name],
      ];
      return { file, name, image: image.filter(Boolean).join(':'), env: {}, ports: [], command: null };
    }),
    steps: [...config.before_install, ...config.before_script].map((run) => ({
      file,
      uses: null,
      with: {},
      run,
      folder: '.',
    })),
  };
}
