"""Setup and the checks on a base, before any Job starts from it."""

from collections.abc import Callable

from owl_desktop.core.evening.bases import BaseLook, judge_base
from owl_desktop.core.inspections.records import CheckBase
from owl_desktop.core.projects import Project
from owl_desktop.core.runs import Ending, Phase
from owl_desktop.git.repo import HEADS
from owl_desktop.runs.branches import bases
from owl_desktop.runs.evidence.passes import pass_key, passes_in_a_checkout
from owl_desktop.runs.evidence.testbed import surroundings_of
from owl_desktop.runs.inspections.site import Site
from owl_desktop.runs.orders import PhaseBegan
from owl_desktop.runs.tools import Tools, open_repo


def look_at_base(tools: Tools, project: Project, base: str, cancel: Callable[[], bool]) -> BaseLook:
    repo = open_repo(project, cancel)
    if not (local := repo.refs(HEADS + base).get(HEADS + base)):
        return BaseLook(is_missing=True)
    commit = bases.freshest_known(repo, local)
    key = pass_key(repo, project, surroundings_of(project, repo.path), commit, commit)
    return BaseLook(commit=commit, key=key, has_passed=tools.passes.recall(key) is not None)


def check_base(site: Site, goal: CheckBase) -> Ending:
    """A pass is remembered, so tonight's Runs need not check the base again."""
    site.reporter.tell(PhaseBegan(Phase.CHECKS))
    with passes_in_a_checkout(site.tools, site.repo, site.order.project, site.commands) as passes:
        return judge_base(passes.of(goal.commit, "base-check"))
