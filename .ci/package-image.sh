#!/usr/bin/env bash
# Builds the image, and takes compose.yaml from the set-up page to a pull request. It takes minutes, so CI leaves it out.
# Run it as root on Debian, with Node 24, docker-compose 2.24 or later, and the packages debootstrap, netavark and
# aardvark-dns. It pulls no image.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/podman.sh
source .ci/package-bases.sh

# Podman leaves health checks to systemd's timers, which a test machine may lack.
run_health_checks() {
  while sleep 5; do
    for id in $(podman_at ps --quiet); do podman_at healthcheck run "$id" || true; done
  done &>/dev/null
}

drive_compose() {
  local project=$podman_dir/project status=0
  mkdir -p "$project"
  cp -R compose.yaml deploy "$project"
  for service in server worker; do podman_at tag localhost/redgreen "docker.io/library/redgreen-$service"; done
  run_health_checks &
  local checks=$!
  DOCKER_HOST=unix://$TEST_CONTAINER_SOCKET DOCKER_CONFIG=$podman_dir REDGREEN_DATABASE_IMAGE=localhost/postgres-stand-in \
    COMPOSE_FILE=compose.yaml:deploy/compose.podman.yaml:compose.override.yaml \
    node test/package/drive-compose.ts "$project" docker-compose || status=$?
  kill "$checks"
  return "$status"
}

# Starts the image with these security options, and expects these words from it.
expect_start() {
  local words=$1 options=() said
  shift
  for option in no-new-privileges "$@"; do options+=(--security-opt "$option"); done
  said=$(podman_at run --rm --network none --cap-drop ALL --read-only "${options[@]}" localhost/redgreen doctor --server 2>&1) || true
  grep -E "$words" <<<"$said" || { echo "With $*, expected \"$words\" in: $said" && return 1; }
}

check_options() {
  expect_start 'bubblewrap works' "seccomp=$PWD/deploy/seccomp.json" 'unmask=/proc/*'
  expect_start "mount proc.*systempaths=unconfined" "seccomp=$PWD/deploy/seccomp.json"
  expect_start 'set hostname.*seccomp=' 'unmask=/proc/*'
}

trap stop_podman EXIT
make_podman_store
printf '[network]\nnetwork_backend = "netavark"\nnetwork_config_dir = "%s"\n' "$podman_dir/networks" >>"$podman_dir/containers.conf"
serve_podman
debootstrap --variant=minbase trixie "$podman_dir/debian" >/dev/null
node_base localhost/node-stand-in
postgres_base localhost/postgres-stand-in localhost/node-stand-in
podman_at build --format docker --network host --pull-never --build-arg BASE_IMAGE=localhost/node-stand-in \
  --tag localhost/redgreen "$PWD"
check_options
drive_compose
