export * from './base-run.ts'; // TEMPORARY
