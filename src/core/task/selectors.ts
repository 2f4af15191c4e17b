export * from './state.ts'; // TEMPORARY
