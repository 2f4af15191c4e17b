export * from './stop.ts'; // TEMPORARY
