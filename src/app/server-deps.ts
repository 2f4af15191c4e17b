export * from './app-context.ts'; // TEMPORARY
