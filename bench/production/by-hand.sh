# The git and test commands of one warm task, with no sandbox, database, model or API. See bench/README.md.
# It runs in an empty folder. MIRROR is a bare clone; TEST and FIX are paths, and TEST_TEXT and FIX_TEXT their content.
set -eu

checkout() {
  git -C "$MIRROR" worktree add --quiet --detach "$PWD/$1" "$2"
}
capture() {
  git -C "$1" add --all
  git -C "$1" commit --quiet --message "$1"
  git -C "$1" rev-parse HEAD
}

passes() {
  (cd "$1" && shift && node --test "$@")
}
fails() {
  if passes "$@"; then exit 1; fi
}

base=$(git ls-remote "$REMOTE" refs/heads/main | cut -f1)

# The new test is red on a fresh checkout.
checkout reproduce "$base"
printf %s "$TEST_TEXT" >"reproduce/$TEST"
tested=$(capture reproduce)
checkout red "$tested"
fails red "$TEST"

# It is green with the fix, in a run of the whole suite. The base commit's results are in a cache.
checkout code "$tested"
printf %s "$FIX_TEXT" >"code/$FIX"
fixed=$(capture code)
checkout green "$fixed"
passes green

# Red and green repeat, each with the other side's source in a comment. The green run also has the mark.
checkout red-again "$tested"
sed 's|^|// |' "code/$FIX" >>"red-again/$FIX"
fails red-again "$TEST"
checkout altered "$fixed"
sed 's|^|// |' "red/$FIX" >>"altered/$FIX"
echo "process.getBuiltinModule('fs').mkdirSync('../executed');" >>"altered/$FIX"
passes altered "$TEST"
test -d executed

# A case that must fail does. A fix of one expression has no lines to leave out.
cp "code/$FIX" "altered/$FIX"
echo "test('canary', () => assert.equal(0, 1));" >>"altered/$TEST"
fails altered "$TEST"

# Only the tester gets a checkout, since the other gates read no file here.
checkout tester "$fixed"

git ls-remote "$REMOTE" refs/heads/main
commit=$(git -C "$MIRROR" commit-tree "$fixed^{tree}" -p "$base" -m Fix)
git -C "$MIRROR" push --quiet "$REMOTE" "$commit:refs/heads/by-hand/$commit"
