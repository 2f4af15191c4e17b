export * from './redact.ts'; // TEMPORARY
