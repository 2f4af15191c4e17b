export * from '../core/task/figures.ts'; // TEMPORARY
