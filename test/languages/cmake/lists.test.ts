import fc from 'fast-check';
import { harnessChanges } from '../../../src/languages/cmake/changes.ts';
import { callsIn, outlineTests, testOptions } from '../../../src/languages/cmake/lists.ts';
import { treeOf } from '../repository.ts';

const LIST = `project(Sum)
option(\${PROJECT_NAME}_BUILD_TESTS "Build (all) tests" OFF)
option(SUM_FUZZ_TESTS "" OFF) # option(SUM_TESTS "" OFF)
add_library(sum src/sum.c)
if(Sum_BUILD_TESTS)
  add_executable(adds
    tests/adds.c)
  target_link_libraries(adds sum)
  add_test(NAME adds COMMAND adds)
endif()
`;

test("a project's own test options are found, also with CRLF and in upper case", () => {
  expect(testOptions(callsIn(LIST))).toEqual(['BUILD_TESTING', 'Sum_BUILD_TESTS']);
  expect(testOptions(callsIn('OPTION (A_TESTS "" OFF)\r\n'))).toEqual(['BUILD_TESTING', 'A_TESTS']);
});

test('the calls that exist only for tests are set apart', () => {
  const { blocks } = outlineTests(Buffer.from(LIST));
  expect(blocks.map(({ start, end }) => `${start}-${end}`)).toEqual(['5-7', '7-8', '8-9']);
});

test('any text gives calls that are in order, and lie within it', () => {
  const pieces = fc.constantFrom('a', '(', ')', '"', '\\', '#', '[[', ']]', '[=[', '\n', '\r\n', ' ');
  const property = fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
    const lines = callsIn(parts.join('')).flatMap(({ start, end }) => [start, end - 1]);
    expect(lines).toEqual(lines.toSorted((a, b) => a - b));
    expect(lines.at(-1) ?? 0).toBeLessThan(parts.join('').split('\n').length);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

const NEW_TEST = 'add_executable(b tests/b.c)\nadd_test(b b)\nset_tests_properties(b PROPERTIES TIMEOUT 5)\n';

test.each([
  ['endif()', `${NEW_TEST}endif()`, null],
  ['tests/adds.c', 'tests/adds.c tests/more.c', null],
  ['src/sum.c', 'src/total.c', null],
  ['tests/adds.c', 'tests/empty.c', 'add_executable(adds)'],
  ['  add_test', '  # add_test', 'add_test(adds)'],
  ['  add_test', '  return()\n  add_test', 'return()'],
  ['COMMAND adds', 'COMMAND true adds', 'add_test(adds)'],
  ['endif()', 'set_tests_properties(adds PROPERTIES WILL_FAIL ON)\nendif()', 'set_tests_properties(adds)'],
  ['endif()', 'target_compile_definitions(adds PRIVATE NDEBUG)\nendif()', 'target_compile_definitions(adds)'],
])('replacing %j with %j', async (old, text, named) => {
  const trees = [LIST, LIST.replace(old, text)].map((it) => treeOf({ 'CMakeLists.txt': it }));
  expect(await harnessChanges(trees[0], trees[1])).toEqual(named ? [`CMakeLists.txt: ${named}`] : []);
});
