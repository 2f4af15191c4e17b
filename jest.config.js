export default {
  roots: ['test'],
  testMatch: ['**/*.test.ts'],
  testEnvironment: './test/support/environment.js',
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2024' } }] },
  testTimeout: 180_000,
};
