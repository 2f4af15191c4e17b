export * from './lesson.ts'; // TEMPORARY
