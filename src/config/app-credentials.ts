export * from './environment.ts'; // TEMPORARY
