export default {
  roots: ['test'],
  testMatch: ['**/*.test.ts'],
  // These need more than Node, git and a sandbox: other toolchains, Podman, a package registry.
  testPathIgnorePatterns: process.env.REDGREEN_FULL_TESTS ? [] : ['\\.ci\\.test\\.ts$'],
  testEnvironment: './test/support/environment.js',
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2024' } }] },
  // Most tests wait on other processes, so no core needs to be kept free.
  maxWorkers: '100%',
  // Starting a program takes longer the more memory its parent has, and a worker keeps what its earlier files used.
  workerIdleMemoryLimit: '120MB',
  testTimeout: 180_000,
};
