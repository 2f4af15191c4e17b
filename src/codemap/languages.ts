export * from '../languages/index.ts'; // TEMPORARY
