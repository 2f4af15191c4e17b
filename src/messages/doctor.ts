export * from '../doctor/report.ts'; // TEMPORARY
