export * from './open.ts'; // TEMPORARY
