export * from '../runner/budget.ts'; // TEMPORARY
