export * from './replace.ts'; // TEMPORARY
