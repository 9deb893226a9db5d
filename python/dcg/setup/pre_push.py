"""The pre-push hook that refuses to rewrite or delete protected branches. It needs only sh and git."""

import re

from dcg.setup.git_hook import GitHook
from dcg.setup.plan import Plan
from dcg.setup.workspace import Workspace

HOOK = GitHook("pre-push", removed_by="dcg init --undo")

_CHECK = """\
dcg_refs=$(cat)
while read -r _ dcg_new dcg_ref dcg_old; do
  case $dcg_ref in {patterns}) ;; *) continue ;; esac
  case $dcg_old in *[!0]*) ;; *) continue ;; esac
  case $dcg_new in *[!0]*) dcg_verb=rewrite ;; *) dcg_verb=delete ;; esac
  if git merge-base --is-ancestor "$dcg_old" "$dcg_new" 2>/dev/null; then continue; fi
  echo "dcg: refusing to $dcg_verb the protected branch ${{dcg_ref#refs/heads/}}." >&2
  echo "Fetch and add commits on top of it, or push to another branch." >&2
  exit 1
done <<DCG_REFS
$dcg_refs
DCG_REFS
# The rest of the hook reads the same input.
[ -z "$dcg_refs" ] || exec <<DCG_REFS
$dcg_refs
DCG_REFS
"""


def add(plan: Plan, workspace: Workspace) -> None:
    refs = (f"refs/heads/{name}" for name in workspace.protected_branches)
    patterns = "|".join(re.sub(r"[^\w/*?.-]", r"\\\g<0>", ref) for ref in refs)
    HOOK.add(plan, HOOK.path(workspace.hooks), _CHECK.format(patterns=patterns or "''"))
