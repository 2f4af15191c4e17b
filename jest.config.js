import { availableParallelism } from 'node:os';

const SUITES = {
  quick: ['**/*.test.ts', '!**/*.{e2e,ci}.test.ts'],
  // Slow journeys and drills.
  e2e: ['**/*.e2e.test.ts'],
  // This adds *.ci.test.ts, which need more than Node, git and a sandbox: other toolchains, Podman, a package registry.
  all: ['**/*.test.ts'],
};

export default {
  roots: ['test'],
  testMatch: SUITES[process.env.TEST_SUITE ?? 'all'],
  testEnvironment: './test/support/environment.js',
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2024' } }] },
  // Tests often wait on timers and other processes; with one worker more than there are cores, no core does.
  maxWorkers: availableParallelism() + 1,
  testSequencer: './test/support/sequencer.js',
  // Starting a program takes longer the more memory its parent has, and a worker keeps what its earlier files used.
  workerIdleMemoryLimit: '120MB',
  testTimeout: 180_000,
};
