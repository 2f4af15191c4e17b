export * from './log.ts'; // TEMPORARY
