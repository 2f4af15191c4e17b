export * from './audit.ts'; // TEMPORARY
