import { quote } from '../shell-line.ts';
import type { Engine } from './engine.ts';

export const redis: Engine = {
  usualPort: 6379,
  stopSignal: 'KILL',
  programVariables: { REDISMS_SYSTEM_BINARY: 'redis-server' },
  run: ({ port, password }) =>
    `redis-server --bind 127.0.0.1 --port ${port} --dir "$data" --save '' --requirepass ${quote(password ?? '')}`,
  ready: ({ port }) => `(exec 3<>/dev/tcp/127.0.0.1/${port})`,
};
