export * from './server.ts'; // TEMPORARY
