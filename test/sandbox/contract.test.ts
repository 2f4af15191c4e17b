import { useSandbox } from '../support/sandbox.ts';
import { boxContract } from './contract.ts';

describe.each(['bubblewrap', 'none'] as const)('a box of kind %s', (kind) => {
  boxContract(useSandbox({ kind }));
});
