export * from './lessons/lesson.ts'; // TEMPORARY
