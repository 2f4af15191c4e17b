export * from '../lib/format.ts'; // TEMPORARY
