export * from '../workspace/mirror.ts'; // TEMPORARY
