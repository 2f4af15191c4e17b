export * from './webhooks/receive.ts'; // TEMPORARY
