export * from './edit.ts'; // TEMPORARY
