// An old cargo cannot read the registry's index, or picks versions that its compiler cannot build. Installs are then
// given a current one, which copies the crates into a folder that the old one reads in place of the registry.

/** The dates that are tried are a quarter of a year apart, and end four years after the compiler's release. */
const MONTHS_AFTER_RELEASE = Array.from({ length: 16 }, (_, index) => 1 + 3 * index).join(' ');

const NOT_DATED = "No crates from the four years after this Rust's release could be locked, so today's were used.";

/** Locks the versions that were current when the compiler was, or else as soon afterwards as the manifest allows. */
const LOCK_BY_DATE = `lock_by_date() {
  released=$(rustc -vV | awk -F '[ -]' '/^commit-date: [0-9]/ { print $3 * 12 + $4 - 1 }')
  for months in \${released:+${MONTHS_AFTER_RELEASE}}; do
    month=$((released + months))
    date=$(printf '%d-%02d-01T00:00:00Z' $((month / 12)) $((month % 12 + 1)))
    (export RUSTC_BOOTSTRAP=1; current generate-lockfile -Zunstable-options --publish-time "$date" 2>/dev/null) && return
  done
  echo "${NOT_DATED}"
  current generate-lockfile
}`;

const CURRENT = `current() {
  CARGO_HOME="$client" CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS=fallback "$REDGREEN_REGISTRY_CLIENT/cargo" "$@"
}`;

/**
 * A line of shell that fetches the crates, after running `cargo add` with the arguments if there are any. It appends
 * the source replacement to cargo's settings, with a path that is relative to HOME.
 */
export function fetchWithCurrentCargo(added: string): string {
  // The old cargo may not read the current one's lockfile. It writes its own, from the crates that were copied.
  return `client="$HOME/.cargo-client"
${CURRENT}
${LOCK_BY_DATE}
mkdir -p "$client" && rm -f "$client/Cargo.lock" && cat "\${REDGREEN_CARGO_SOURCES:-/dev/null}" >"$client/config.toml" &&
if [ -e Cargo.lock ]; then cp Cargo.lock "$client/"; else lock_by_date; fi &&
${added && `current add ${added} &&`}
current vendor --respect-source-config --versioned-dirs "$HOME/.cargo/vendor" >"$client/sources"
code=$?
if [ -e "$client/Cargo.lock" ]; then cp "$client/Cargo.lock" .; else rm -f Cargo.lock; fi
[ $code = 0 ] && sed 's|^directory = .*|directory = ".cargo/vendor"|' "$client/sources" >>"$HOME/.cargo/config.toml" &&
cargo fetch`;
}

/** Reads the output of `fetchWithCurrentCargo`. */
export function warningIn(output: string): string | null {
  return output.includes(NOT_DATED) ? NOT_DATED : null;
}
