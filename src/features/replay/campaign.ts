export * from './comparison.ts'; // TEMPORARY
