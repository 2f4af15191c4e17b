export * from './queue.ts'; // TEMPORARY
