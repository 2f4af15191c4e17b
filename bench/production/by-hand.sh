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

base=$(git ls-remote "$REMOTE" refs/heads/main | cut -f1)

checkout reproduce "$base"
printf %s "$TEST_TEXT" >"reproduce/$TEST"
tested=$(capture reproduce)
checkout red "$tested"
if (cd red && node --test "$TEST"); then exit 1; fi

checkout code "$tested"
printf %s "$FIX_TEXT" >"code/$FIX"
fixed=$(capture code)
checkout green "$fixed"
(cd green && node --test)

for gate in reviewer tester security; do checkout "$gate" "$fixed"; done

git ls-remote "$REMOTE" refs/heads/main
commit=$(git -C "$MIRROR" commit-tree "$fixed^{tree}" -p "$base" -m Fix)
git -C "$MIRROR" push --quiet "$REMOTE" "$commit:refs/heads/by-hand/$commit"
