import { useSandbox } from '../support/sandbox.ts';
import { sandboxContract } from './contract.ts';

describe.each(['bubblewrap', 'none'] as const)('a sandbox of kind %s', (kind) => {
  sandboxContract(useSandbox({ kind }));
});
