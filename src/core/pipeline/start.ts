export * from './transitions.ts'; // TEMPORARY
