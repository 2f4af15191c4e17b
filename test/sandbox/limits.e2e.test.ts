import { limitsContract } from './limits-contract.ts';

describe('the limits of kind bubblewrap', () => limitsContract({ kind: 'bubblewrap' }));
