export * from './lifecycle.ts'; // TEMPORARY
