import { useSandbox } from '../support/sandbox.ts';
import { boxContract } from './contract.ts';
import { limitsContract } from './limits-contract.ts';

describe.each(['bubblewrap', 'none'] as const)('a box of kind %s', (kind) => {
  boxContract(useSandbox({ kind }));
});

describe('the limits of kind bubblewrap', () => limitsContract({ kind: 'bubblewrap' }));
