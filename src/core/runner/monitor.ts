export * from './deps.ts'; // TEMPORARY
