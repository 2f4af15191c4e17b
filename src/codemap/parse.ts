export * from './syntax.ts'; // TEMPORARY
