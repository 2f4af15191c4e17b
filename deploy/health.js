// The image's health check. It does not know which command is running, so it tries the server's port and the worker's.
const TIMEOUT_MS = 8000;

const ports = new Set([process.env.PORT, process.env.AGENT_WORKER_PORT].filter(Boolean));
const isHealthy = await Promise.all(
  [...ports].map((port) =>
    fetch(`http://127.0.0.1:${port}/healthz`, { signal: AbortSignal.timeout(TIMEOUT_MS) }).then(
      (response) => response.ok,
      () => false,
    ),
  ),
);
process.exit(isHealthy.includes(true) ? 0 : 1);
