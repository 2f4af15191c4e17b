import type { Server } from '../../core/task/settings.ts';
import type { Engine } from './engine.ts';
import { mongodb } from './mongodb.ts';
import { mysql } from './mysql.ts';
import { postgres } from './postgres.ts';
import { redis } from './redis.ts';

export const ENGINES: Readonly<Record<Server['use'], Engine>> = { postgres, mysql, redis, mongodb };
