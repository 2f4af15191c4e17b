export * from './readiness.ts'; // TEMPORARY
