export * from './cost.ts'; // TEMPORARY
