export * from './api/app.ts'; // TEMPORARY
