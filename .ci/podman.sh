# Sourced by the scripts here. Podman gets a store and a socket of its own, so it can meet no other daemon, image or
# container.

podman_at() {
  # In its own folder, since its monitor leaves a file wherever it was started when a container runs out of memory.
  CONTAINERS_CONF=$podman_dir/containers.conf env --chdir "$podman_dir" podman --root "$podman_dir/store" --runroot "$podman_dir/run" \
    --tmpdir "$podman_dir/tmp" --runtime runc --cgroup-manager cgroupfs --events-backend file "$@"
}

# No image is pulled: this one is made of the few programs of this machine that the tests run.
test_image() {
  local root=$podman_dir/image name node npm file
  node=$(node -p process.execPath)
  npm=$(realpath "$(command -v npm)")
  local programs=("$node")
  for name in sh env timeout git cp cat ls mkdir rm rmdir touch chmod ln readlink sleep head wc cut sha256sum printf \
    echo grep id yes bash cksum find mktemp mv seq tail; do programs+=("$(type -P "$name")"); done
  mkdir -p "$root"/{usr/{bin,lib,lib64},etc,tmp}
  # runc gives a container's /tmp the mode that it has in the image.
  chmod 1777 "$root/tmp"
  for name in bin lib lib64; do ln -s "usr/$name" "$root/$name"; done
  cp -L "${programs[@]}" "$root/usr/bin"
  for file in $(ldd "${programs[@]}" | grep -oP '\s\K/\S+(?= \()' | sort -u); do
    [[ $file == /lib* || $file == /usr/lib* ]] && name=$file || name=/usr/lib/${file##*/}
    install -D "$file" "$root$name"
  done
  # Fetched programs need these parts of glibc too, and PostgreSQL its locale.
  cp -R --parents /usr/lib/locale/C.utf8 "$root"
  cp -L "/usr/lib/$(uname -m)-linux-gnu"/lib{dl.so.2,pthread.so.0,resolv.so.2,rt.so.1,util.so.1} "$root/usr/lib"
  cp -R "${npm%/bin/*}" "$root/usr/lib/npm"
  ln -s ../lib/npm/bin/npm-cli.js "$root/usr/bin/npm"
  tar --owner=0 --group=0 -cC "$root" . >"$podman_dir/image.tar"
  podman_at import --quiet "$podman_dir/image.tar" localhost/redgreen-test:first >/dev/null
  podman_at import --quiet --change 'ENV FLAVOUR=second' "$podman_dir/image.tar" localhost/redgreen-test:second >/dev/null
}

start_podman() {
  make_podman_store
  test_image
  serve_podman
}

make_podman_store() {
  if ! command -v runc >/dev/null || ! command -v podman >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends podman runc
  fi
  podman_dir=$(mktemp -d /tmp/redgreen-podman.XXXXXX)
  printf '[containers]\ndefault_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]\n' >"$podman_dir/containers.conf"
}

serve_podman() {
  export TEST_CONTAINER_SOCKET=$podman_dir/podman.sock
  podman_at system service --time 0 "unix://$TEST_CONTAINER_SOCKET" 2>"$podman_dir/log" &
  podman_job=$!
  for _ in {1..100}; do [[ -S $TEST_CONTAINER_SOCKET ]] && return || sleep 0.1; done
  cat "$podman_dir/log"
  return 1
}

stop_podman() {
  [[ -n ${podman_job-} ]] || return 0
  kill $(ps -o pid= --ppid "$podman_job") || true
  wait "$podman_job" || true
  podman_at rm --all --force --depend --time 0 >/dev/null || true
  umount "$podman_dir/store/overlay" 2>/dev/null || true
  rm -rf "$podman_dir"
  podman_job=
}
