export * from '../ports.ts'; // TEMPORARY
