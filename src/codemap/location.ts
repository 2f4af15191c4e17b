export * from './types.ts'; // TEMPORARY
