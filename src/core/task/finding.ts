export * from './evidence.ts'; // TEMPORARY
