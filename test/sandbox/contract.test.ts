import { useSandbox } from '../support/sandbox.ts';
import { sandboxContract } from './contract.ts';
import { limitsContract } from './limits-contract.ts';

describe.each(['bubblewrap', 'none'] as const)('a sandbox of kind %s', (kind) => {
  sandboxContract(useSandbox({ kind }));
});

describe('the limits of kind bubblewrap', () => limitsContract({ kind: 'bubblewrap' }));
