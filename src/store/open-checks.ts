export * from './publications.ts'; // TEMPORARY
