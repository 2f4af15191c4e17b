import { useSandbox } from '../../support/sandbox.ts';
import { checkOut } from '../repository.ts';

const sandboxes = useSandbox(() => ({
  hostEnv: { PATH: process.env.PATH, GOPROXY: 'off', GOSUMDB: 'off', npm_config_registry: 'http://127.0.0.1:9/' },
}));
const program = (body: string) => `#include <assert.h>\nint sum(int, int);\nint main(void) { ${body} }\n`;

test('each test has a result, and one that no longer compiles does not pass by its old program', async () => {
  const { sandbox, project, write } = await checkOut(sandboxes, {
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.10)
      project(sum C)
      option(SUM_TESTS "" OFF)
      add_library(sum sum.c)
      if(SUM_TESTS)
        enable_testing()
        foreach(name adds fails hangs off)
          add_executable(\${name} EXCLUDE_FROM_ALL tests/\${name}.c)
          target_link_libraries(\${name} sum)
          add_test(NAME \${name} COMMAND \${name})
        endforeach()
        set_tests_properties(hangs PROPERTIES TIMEOUT 0.1)
        set_tests_properties(off PROPERTIES DISABLED ON)
      endif()`,
    'sum.c': 'int sum(int a, int b) { return a + b; }\n',
    'tests/adds.c': program('assert(sum(1, 2) == 3);'),
    'tests/fails.c': program('assert(sum(1, 2) == 4);'),
    'tests/hangs.c': program('for (;;);'),
    'tests/off.c': program(''),
  });
  expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
  const run = await project.runTests(sandbox);
  expect(run.tests.map(({ id, file, status, failure }) => [id, file, failure?.type ?? status])).toEqual([
    ['adds', 'tests/adds.c', 'passed'],
    ['fails', 'tests/fails.c', 'assertion'],
    ['hangs', 'tests/hangs.c', 'timeout'],
    ['off', 'tests/off.c', 'skipped'],
  ]);
  expect(await project.runTests(sandbox, ['tests/adds.c'])).toMatchObject({ exitCode: 0, tests: [{ id: 'adds' }] });

  await write({ 'tests/adds.c': program('assert(LARGEST);') });
  const broken = await project.runTests(sandbox);
  expect(broken).toMatchObject({ incomplete: null, loadFailures: [{ file: 'tests/adds.c', type: 'import' }] });
  expect(broken.tests.map(({ id }) => id)).toEqual(['fails', 'hangs', 'off']);
}, 180_000);
