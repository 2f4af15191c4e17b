import { code } from '../../messages/inert.ts';
import { count, cutBytes } from '../../messages/text.ts';
import type { Shortfall } from './types.ts';

const NAMED_TESTS = 3;
const MAX_NAME_BYTES = 120;
const MAX_SUMMARY_BYTES = 600;

export const CUT_SHORT = { interrupted: 'It was interrupted.', capped: 'The spending cap was reached.' } as const;

export function describeShortfall(shortfall: Shortfall): string {
  switch (shortfall.type) {
    case 'no-tests':
      return 'It changes no test that can be run.';
    case 'no-code':
      return 'It changes nothing but tests.';
    case 'not-red-to-green':
      return 'Its tests do not go from red to green in the sandbox.';
    case 'install':
      return shortfall.summary;
    case 'incomplete':
      return `The test results are incomplete: ${code(cutBytes(shortfall.summary, MAX_SUMMARY_BYTES))}`;
    case 'no-change':
      return 'The task ended without a change.';
    case 'harness':
      return 'The change alters how the tests are run, so their exit code shows nothing.';
    case 'timeout':
      return 'The tests ran out of time.';
    case 'hidden':
      return `${count(shortfall.tests.length, 'hidden test')} did not pass: ${some(shortfall.tests)}.`;
    case 'broken':
      return `The change breaks ${count(shortfall.tests.length, 'test')}: ${some(shortfall.tests)}.`;
    case 'exit':
      return `The hidden tests exit with ${shortfall.code}.`;
  }
}

function some(tests: readonly string[]): string {
  const named = tests.slice(0, NAMED_TESTS).map((test) => code(cutBytes(test, MAX_NAME_BYTES)));
  return named.join(', ') + (tests.length > NAMED_TESTS ? ', and more' : '');
}
