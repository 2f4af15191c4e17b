# Sourced by .ci/package-image.sh. Stand-ins for the Node and PostgreSQL images, for a machine that cannot pull any.
# They trust what this machine trusts, so that a build reaches the same registries.

import_root() {
  local root=$1 name=$2 changes=()
  shift 2
  for change in 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' "$@"; do
    changes+=(--change "$change")
  done
  tar -cC "$root" --exclude './var/cache/apt/archives/*.deb' --exclude './dev/*' . >"$root.tar"
  podman_at import --quiet "${changes[@]}" "$root.tar" "$name" >/dev/null
  rm -rf "$root.tar"
}

node_base() {
  local root=$podman_dir/node npm archive
  npm=$(realpath "$(command -v npm)")
  cp -al "$podman_dir/debian" "$root"
  archive=$(npm pack --silent --pack-destination "$podman_dir" "node-linux-$(node -p process.arch)@24")
  tar -xzf "$podman_dir/${archive##*$'\n'}" -C "$root/usr/local" --strip-components 1 package/bin/node
  mkdir -p "$root/usr/local/lib/node_modules"
  cp -R "${npm%/bin/*}" "$root/usr/local/lib/node_modules/npm"
  for name in npm npx; do ln -s "../lib/node_modules/npm/bin/$name-cli.js" "$root/usr/local/bin/$name"; done
  install -D --mode 644 /etc/ssl/certs/ca-certificates.crt "$root/usr/local/share/host-certificates.pem"
  import_root "$root" "$1" 'ENV NODE_EXTRA_CA_CERTS=/usr/local/share/host-certificates.pem'
}

# It takes the two variables and the data folder that compose.yaml gives the official image.
postgres_base() {
  local context=$podman_dir/postgres
  mkdir -p "$context"
  cat >"$context/start" <<'START'
#!/bin/bash -e
if [[ ! -f $PGDATA/PG_VERSION ]]; then
  initdb --username "$POSTGRES_USER" --pwfile <(echo "$POSTGRES_PASSWORD") --encoding UTF8 --no-sync
  echo 'host all all all scram-sha-256' >>"$PGDATA/pg_hba.conf"
  echo "create database $POSTGRES_USER" | postgres --single postgres
fi
exec postgres -c 'listen_addresses=*'
START
  cat >"$context/Dockerfile" <<DOCKERFILE
FROM $2
RUN apt-get update && apt-get install --yes --no-install-recommends postgresql-17
ENV PATH=/usr/lib/postgresql/17/bin:/usr/bin PGDATA=/var/lib/postgresql/data
RUN install --directory --owner postgres --mode 700 /var/lib/postgresql/data
COPY start /start
USER postgres
STOPSIGNAL SIGINT
CMD ["bash", "-e", "/start"]
DOCKERFILE
  podman_at build --quiet --format docker --network host --pull-never --tag "$1" "$context" >/dev/null
}
