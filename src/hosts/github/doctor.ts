export * from './commands/doctor.ts'; // TEMPORARY
