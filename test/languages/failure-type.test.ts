import { classifyExit, classifyOutput, classifyTestFailure } from '../../src/languages/test-run.ts';

test.each([
  ['syntax', "SyntaxError: Unexpected token ';'"],
  ['syntax', "src/a.ts(1,9): error TS1005: ',' expected."],
  ['import', "SyntaxError: The requested module './a.js' does not provide an export named 'b'"],
  ['import', "Error: Cannot find module './a'"],
  ['assertion', "AssertionError [ERR_ASSERTION]: 'ECONNREFUSED' == 'SyntaxError'"],
  ['assertion', 'Error: expected 200 "OK", got 500 "Internal Server Error"'],
  ['runtime', 'SyntaxError: Unexpected end of JSON input'],
  ['runtime', "TypeError: a is not a function\n  > 3 | throw new SyntaxError('ENOTFOUND')"],
  ['timeout', 'Error: Timeout of 2000ms exceeded.'],
  ['environment', 'sh: 1: psql: not found'],
  ['environment', 'Error: getaddrinfo EAI_AGAIN db'],
  ['environment', "Error: Cannot find module './build/Release/addon.node'"],
])('%s: %s', (type, output) => expect(classifyOutput(output)).toBe(type));

test('a SyntaxError in a running test is `syntax` only when a file was being loaded', () => {
  expect(classifyTestFailure('SyntaxError: bad date\n    at parse (src/date.js:3:9)')).toBe('runtime');
  expect(classifyTestFailure('SyntaxError: x\n    at wrapSafe (node:internal/modules/cjs/loader:1:1)')).toBe('syntax');
});

test('an exit code speaks before the output', () => {
  expect([0, null, 127, 1].map((code) => classifyExit(code, 'AssertionError'))).toEqual([
    null,
    'timeout',
    'environment',
    'assertion',
  ]);
});
