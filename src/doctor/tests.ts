export * from './repository.ts'; // TEMPORARY
