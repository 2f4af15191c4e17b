export * from './visible-text.ts'; // TEMPORARY
