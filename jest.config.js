import { availableParallelism } from 'node:os';

export default {
  roots: ['test'],
  testMatch: ['**/*.test.ts'],
  // These need more than Node, git and a sandbox: other toolchains, Podman, a package registry.
  testPathIgnorePatterns: process.env.REDGREEN_FULL_TESTS ? [] : ['\\.ci\\.test\\.ts$'],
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
