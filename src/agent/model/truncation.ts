export * from './failure.ts'; // TEMPORARY
