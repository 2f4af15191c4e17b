# PostgreSQL, the server and any number of workers. docs/deploying.md has the steps, and the reason for each privilege.
name: redgreen

# With no value, each is passed on from the shell or .env if it is set there.
x-proxy: &proxy
  HTTPS_PROXY:
  HTTP_PROXY:
  NO_PROXY:
  https_proxy:
  http_proxy:
  no_proxy:

x-redgreen: &redgreen
  build:
    context: .
    secrets: [certificates]
    args:
      <<: *proxy
      BASE_IMAGE: ${REDGREEN_BASE_IMAGE:-docker.io/library/node:24-trixie-slim}
      TOOLCHAINS: ${REDGREEN_TOOLCHAINS:-}
  env_file: .env
  # These win over .env, which may have been written for a Redgreen outside a container.
  environment:
    <<: *proxy
    NODE_EXTRA_CA_CERTS: ${NODE_EXTRA_CA_CERTS:+/run/secrets/certificates}
    DATABASE_URL: postgres://redgreen@database/redgreen
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env, to a long random text}
    AGENT_DATA_DIR: /var/lib/redgreen/data
    HOST: 0.0.0.0
    PORT: 3000
    AGENT_WORKER_PORT: 3000
  secrets: [certificates]
  # For a model on the host. Only Docker Desktop knows this name by itself.
  extra_hosts: ["host.docker.internal:host-gateway"]
  depends_on:
    database:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 1m
  cap_drop: [ALL]
  read_only: true
  tmpfs: ["/tmp:mode=1777"]

services:
  database:
    image: ${REDGREEN_DATABASE_IMAGE:-docker.io/library/postgres:17}
    environment:
      POSTGRES_USER: redgreen
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that the first start runs for a moment listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, redgreen]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    security_opt:
      - no-new-privileges:true

  server:
    <<: *redgreen
    command: [serve, --no-worker]
    ports:
      - ${REDGREEN_PUBLISH:-127.0.0.1:3000}:3000
    volumes:
      - settings:/etc/redgreen
    security_opt:
      - no-new-privileges:true

  worker:
    <<: *redgreen
    command: [worker]
    volumes:
      # A worker waits until the set-up page has written the App into .env here.
      - settings:/etc/redgreen:ro
      # No name, so that each worker gets its own.
      - /var/lib/redgreen
    security_opt:
      - no-new-privileges:true
      # bubblewrap makes a user namespace, mounts in it, and gives each command a /proc of its own.
      - seccomp=deploy/seccomp.json
      # On Ubuntu 24.04 and later, load deploy/apparmor and set this to `redgreen`.
      - apparmor=${REDGREEN_APPARMOR:-unconfined}
      - systempaths=unconfined

secrets:
  certificates:
    file: ${NODE_EXTRA_CA_CERTS:-deploy/no-certificates}

volumes:
  database:
  settings:
