export * from './context.ts'; // TEMPORARY
