/**
 * Redgreen has a private repository in the sandbox's home. The checkout's `.git` is a copy for models and tools, so
 * nothing that they do with git changes what is checked out or captured.
 */
const PRIVATE_GIT = `export GIT_DIR="$HOME/.redgreen" GIT_WORK_TREE="$PWD" GIT_LITERAL_PATHSPECS=1
export GIT_CONFIG_GLOBAL=/dev/null XDG_CONFIG_HOME=/dev/null`;

/** Inode numbers and change times do not survive the copy of a snapshot, so git must not rely on them. */
const INIT = `git init --quiet --template=
mkdir -p "$GIT_DIR/info"
cat >"$GIT_DIR/config" <<END
[core]
checkStat = minimal
trustCtime = false
quotePath = false
[user]
name = Redgreen
email = redgreen@localhost
END`;

const SWITCH = `git read-tree --reset -u "$1"
git update-ref --no-deref HEAD "$1"
rm -rf .git
mkdir -p .git/objects/info .git/refs/heads .git/hooks
cp -p "$GIT_DIR/config" "$GIT_DIR/HEAD" "$GIT_DIR/index" .git
echo "$GIT_DIR/objects" >.git/objects/info/alternates`;

/** Writes the next `$2` bytes of the input to the file `$1`. */
const EXTRACT = `extract() {
  [ "$2" = 0 ] || tail -c "+$start" "$input" | head -c "$2" >"$1"
  start=$((start + $2))
}`;

/**
 * Adds history to the checkout's `.git`, and puts a new commit on top of it if the checkout's tree is another.
 * Each switch removes `.git`, so a task that restores another branch's snapshot gets none of its history.
 */
const HISTORY = `export GIT_DIR="$PWD/.git"
cd .git
mkdir objects/pack refs/tags
start=1
extract packed-refs "$refs"
extract shallow "$shallow"
extract objects/pack/pack-history.idx "$index"
extract objects/pack/pack-history.pack "$pack"
head=$2
if [ -n "$3" ]; then
  date=$(git log -1 --format=%cD "$2")
  head=$(GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git commit-tree -p "$2" -m 'Work in progress' "$3")
fi
echo "$head" >HEAD`;

/** Stands for an archive where a checkout gets no history. */
export const NO_HISTORY = '0 0 0 0\n';

/**
 * Takes the commit to check out, the commit whose history git is to show, if any, and the checkout's tree if it is not that
 * commit's. It prints a line with the tree that the sandbox holds, empty if none. It then takes an archive (see `Ancestry`)
 * and a pack on standard input. Loose objects suit the few files of a change, and one pack the many of a first checkout.
 */
export const CHECKOUT = `${PRIVATE_GIT}
${EXTRACT}
if git rev-parse --verify -q 'HEAD^{tree}' 2>/dev/null; then
store='unpack-objects -q'
else
echo
${INIT}
store='index-pack --stdin'
fi
input="$GIT_DIR/input"
trap 'rm -f "$input"' EXIT
read -r refs shallow index pack
cat >"$input"
tail -c "+$((refs + shallow + index + pack + 1))" "$input" | git $store
${SWITCH}
[ -n "$2" ] || exit 0
${HISTORY}`;

/** A submodule gets a repository outside the checkout, so that Redgreen's private repository never sees its pointer move. */
const SUBMODULE = `${PRIVATE_GIT}
export GIT_DIR="$HOME/.redgreen-submodules/$(printf %s "$1" | git hash-object --stdin)" GIT_WORK_TREE="$PWD/$1"`;

/** These two take a submodule's path. The second also takes a pack on standard input, and the commit to check out. */
export const SUBMODULE_HEAD = `${SUBMODULE}
[ -z "$(ls -A "./$1")" ] || git rev-parse --verify -q HEAD || true`;
export const SUBMODULE_CHECKOUT = `${SUBMODULE}
mkdir -p "$GIT_DIR"
git init --quiet --template=
git index-pack --stdin
git read-tree --reset -u "$2"
git update-ref --no-deref HEAD "$2"`;

/**
 * Takes a tree and the new files to include, and prints a patch. A listed file is included even if git ignores it,
 * but a listed folder includes only the files that git does not ignore. A file committed with CRLF is included as it
 * is, since `.gitattributes` may ask git to rewrite its every line.
 */
export const CAPTURE = String.raw`${PRIVATE_GIT}
tree=$1
shift
export GIT_INDEX_FILE="$GIT_DIR/capture"
cp -p "$GIT_DIR/index" "$GIT_INDEX_FILE"
add() {
  [ ! -s "$GIT_DIR/paths" ] || git add --force "$@" --pathspec-file-nul --pathspec-from-file="$GIT_DIR/paths"
}

git add --update
git diff-index --cached -z --name-only --diff-filter=M "$tree" |
  GIT_INDEX_FILE="$GIT_DIR/index" xargs -0r git grep --cached -lIzF "$(printf '\r')" -- >"$GIT_DIR/paths" || true
echo '* -text' >"$GIT_DIR/info/attributes"
add --renormalize
rm "$GIT_DIR/info/attributes"

if [ $# -gt 0 ]; then
  git ls-files -z --others --exclude-standard -- "$@" >"$GIT_DIR/paths"
  for path; do
    shift
    if [ -f "$path" ] || [ -L "$path" ]; then set -- "$@" "$path"; fi
  done
  touch "$GIT_DIR/info/exclude"
  [ $# = 0 ] || git ls-files -z --others --exclude-from="$GIT_DIR/info/exclude" -- "$@" >>"$GIT_DIR/paths"
  add
fi
git diff-index --cached -p --binary --full-index --no-renames --no-ext-diff --no-textconv "$tree"`;

export const UNTRACKED = `${PRIVATE_GIT}
GIT_INDEX_FILE="$GIT_DIR/capture" git ls-files -z --others --exclude-standard`;

/** Takes paths. A folder that is ignored as a whole is printed in place of its files. */
export const IGNORED = `${PRIVATE_GIT}
GIT_INDEX_FILE="$GIT_DIR/capture" git ls-files -z --others --directory --no-empty-directory -- "$@"`;

/** A watch stores its checkpoint in an index. A file that git cannot add, such as an empty nested repository, is skipped. */
const WATCH = `${PRIVATE_GIT}
export GIT_INDEX_FILE="$GIT_DIR/watch"
mark() { git add --all --ignore-errors 2>/dev/null || [ $? = 1 ]; }`;

/** Takes patterns to ignore on standard input. */
export const WATCH_BEGIN = `${WATCH}
mkdir -p .git/info
tee -a .git/info/exclude >>"$GIT_DIR/info/exclude"
cp -p "$GIT_DIR/index" "$GIT_INDEX_FILE"
mark`;

export const WATCH_CHANGES = `${WATCH}
git write-tree >"$GIT_DIR/watched"
mark
git diff-index --cached -z --name-only --no-renames "$(cat "$GIT_DIR/watched")"`;

/** Takes paths on standard input. It builds a tree first, since `git restore` fails where a folder replaced a file. */
export const WATCH_UNDO = `${WATCH}
cp -p "$GIT_INDEX_FILE" "$GIT_DIR/undone"
tree=$(
  GIT_INDEX_FILE="$GIT_DIR/undone"
  git reset -q "$(cat "$GIT_DIR/watched")" --pathspec-file-nul --pathspec-from-file=- && git write-tree
)
git read-tree --reset -u "$tree"`;
