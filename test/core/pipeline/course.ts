export * from './simulation.ts'; // TEMPORARY
