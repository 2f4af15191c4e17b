export * from './dispatch.ts'; // TEMPORARY
