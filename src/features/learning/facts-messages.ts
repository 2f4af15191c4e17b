export * from './facts.ts'; // TEMPORARY
