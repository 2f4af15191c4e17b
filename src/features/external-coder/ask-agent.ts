export * from './feature.ts'; // TEMPORARY
