export * from './files.ts'; // TEMPORARY
