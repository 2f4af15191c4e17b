import { settingsSchema } from '../../src/core/task/settings.ts';
import { calledIn, missedIn, withTheirNeeds } from '../../src/environment/runtimes/needed.ts';
import { versionIn } from '../../src/environment/runtimes/supplier.ts';

test.each([
  [{ test: 'CI=1 env A="b c" python3 -m pytest | tee log' }, ['python']],
  [{ setup: 'cd web && pnpm install', build: 'cargo build' }, ['node', 'rust', 'gcc']],
  [{ projects: [{ path: 'api', test: 'mvn test' }] }, ['java', 'maven']],
  [{ services: [{ run: 'redis-server --port 1' }] }, ['redis']],
  [{ test: 'go test -race ./...' }, ['go', 'gcc']],
  [{ test: 'echo "a; node b" && ./check python3' }, []],
])('the commands in %j call %j', (settings, runtimes) => {
  expect(withTheirNeeds(calledIn(settingsSchema.parse(settings)))).toEqual(runtimes);
});

test.each([
  ['npm error gyp ERR! stack Error: not found: make', ['gcc']],
  ['gyp ERR! find Python Python is not set from command line', ['python', 'gcc']],
  ["error: command 'gcc' failed: No such file or directory", ['gcc']],
  ['Error: pg_config executable not found.', ['postgres']],
  ['sh: 1: cmake: not found', ['cmake']],
  ['env: ‘python3’: No such file or directory', ['python']],
  ['npm error 404 Not Found - GET /make', []],
])('an install that prints %j needs %j', (output, runtimes) => {
  expect(missedIn(output)).toEqual(runtimes);
});

test.each([
  ['java', 'Picked up JAVA_TOOL_OPTIONS: -Xmx1g\njavac 1.8.0_412', '8.0.412'],
  ['java', 'javac 21', '21'],
  ['rust', 'rustc 1.95.0-nightly (59807616e 2026-04-14)', '1.95.0'],
  ['mysql', '/usr/sbin/mysqld  Ver 8.0.33 for Linux on x86_64', '8.0.33'],
  ['mysql', 'mysqld  Ver 10.11.6-MariaDB-0+deb12u1 for debian-linux-gnu', null],
] as const)('%s that prints %j is version %s', (runtime, printed, version) => {
  expect(versionIn(runtime, printed)).toBe(version);
});
