export * from './stage.ts'; // TEMPORARY
