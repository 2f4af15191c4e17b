// What can be checked without a container engine. .ci/package-image.sh builds and runs the real thing.
import fs from 'node:fs';
import { parse } from 'yaml';
import { readEnvironment } from '../../src/config/environment.ts';
import { variablesSchema } from '../../src/config/variables.ts';
import { listen } from '../support/http.ts';
import { run } from '../support/shell.ts';

const read = (file) => fs.readFileSync(file, 'utf8');
const { services } = parse(read('compose.yaml'), { merge: true });
const { server, worker } = services;

describe.each(['server', 'worker'])('the %s', (name) => {
  test('has a command and options that exist', async () => {
    const [command, ...options] = services[name].command;
    const { stdout } = await run([process.execPath, 'bin/redgreen.js', command, '--help'], { env: process.env });
    expect([`Usage: redgreen ${command}`, ...options].filter((words) => !stdout.includes(words))).toEqual([]);
  });

  test('has variables that Redgreen reads', () => {
    const { PGPASSWORD, https_proxy, http_proxy, no_proxy, ...variables } = services[name].environment;
    const texts = Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, String(value)]));
    expect(Object.keys(variablesSchema.shape)).toEqual(expect.arrayContaining(Object.keys(variables)));
    expect(readEnvironment(texts)).toMatchObject({ port: 3000, workerPort: 3000 });
    expect(PGPASSWORD).toMatch(/^\$\{POSTGRES_PASSWORD:\?/);
  });

  test("gets the company's proxy and authority, also while it is built, and can name the host", () => {
    const { environment, build, secrets, extra_hosts } = services[name];
    for (const variables of [environment, build.args])
      expect(variables).toMatchObject({ HTTPS_PROXY: null, no_proxy: null });
    expect(environment.NODE_EXTRA_CA_CERTS).toContain(`:+/run/secrets/${secrets}`);
    expect(read('Dockerfile')).toContain(`--mount=type=secret,id=${build.secrets}`);
    expect(extra_hosts).toEqual(['host.docker.internal:host-gateway']);
  });

  test('has no capabilities, and nothing of the host', () => {
    expect(services[name]).toMatchObject({ cap_drop: ['ALL'], read_only: true });
    expect(['privileged', 'cap_add', 'user', 'network_mode', 'pid'].filter((key) => key in services[name])).toEqual([]);
    expect(services[name].volumes.filter((volume) => /^[./~].*:/.test(volume))).toEqual([]);
  });
});

test('only workers are less confined than a default container, and their seccomp profile is there', () => {
  const [, profile] = /seccomp=(\S+)/.exec(worker.security_opt.join(' '));
  expect(server.security_opt).toEqual(['no-new-privileges:true']);
  expect(JSON.parse(read(profile)).syscalls.flatMap(({ names }) => names)).toContain('bpf');
});

test("the page on deploying names every one of compose.yaml's own variables", () => {
  const names = read('compose.yaml')
    .match(/(?<=\$\{)\w+/g)
    .filter((name) => !(name in variablesSchema.shape));
  expect(names.filter((name) => !read('docs/deploying.md').includes(`\`${name}\``))).toEqual([]);
});

test.each([
  [200, 'PORT', 0],
  [200, 'AGENT_WORKER_PORT', 0],
  [503, 'PORT', 1],
])("the image's health check, on a %i at %s, exits with %i", async (status, variable, code) => {
  const { port, close } = await listen((request, response) =>
    response.writeHead(request.url === '/healthz' ? status : 404).end(),
  );
  const result = await run([process.execPath, 'deploy/health.js'], { env: { [variable]: String(port) } });
  await close();
  expect(result.code).toBe(code);
});
