export * from './project.ts'; // TEMPORARY
