export * from './sections.ts'; // TEMPORARY
