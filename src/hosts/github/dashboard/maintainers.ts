export * from './sign-in.ts'; // TEMPORARY
