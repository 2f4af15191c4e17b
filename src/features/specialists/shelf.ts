export * from './catalog.ts'; // TEMPORARY
