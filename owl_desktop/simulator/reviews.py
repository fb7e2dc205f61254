"""What second opinions will cost, judged by what each Project's earlier ones did."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from owl_desktop.control.forecast import ReviewCost
from owl_desktop.core.inspections.records import AskReviewer, Inspection, is_review
from owl_desktop.core.jobs import Job
from owl_desktop.core.opinions.records import Critique
from owl_desktop.core.opinions.rounds import after_reading, awaits_opinion
from owl_desktop.core.runs import Cause, Ending
from owl_desktop.core.text import counted
from owl_desktop.core.world import World
from owl_desktop.simulator.estimates import Estimate, default_for, figures_of, total_of, typical

_SHARE_OF_A_JOB = 1 / 6  # until one has been measured

Measured = Mapping[tuple[int, int | None], Estimate]  # by Project and Account


def measure_reviews(newest_first: Sequence[Inspection]) -> Measured:
    needs = defaultdict(list)
    for each in reversed(newest_first):
        if is_review(each) and each.ending and each.ending.cause is Cause.PASSED:
            needs[each.project_id, each.account_id].append(total_of([each]))
    return {key: typical(each) for key, each in needs.items()}


def estimate_for(inspection: Inspection, world: World, measured: Measured) -> Estimate:
    """For any Inspection with an Agent."""
    assert inspection.account_id is not None
    known = measured.get((inspection.project_id, inspection.account_id))
    return known or _scaled(default_for(world, inspection.account_id), _SHARE_OF_A_JOB)


def _scaled(estimate: Estimate, share: float) -> Estimate:
    seconds, five_hour, weekly, usd, earlier = estimate
    return Estimate(seconds * share, five_hour * share, weekly * share, usd * share, earlier)


def after_review(job: Job, goal: AskReviewer, cause: Cause, now: float) -> Job:
    """A made-up reviewer finds nothing. What mending takes is in the estimate for each Job."""
    ending = Ending(cause, critique=Critique() if cause is Cause.PASSED else None)
    return replace(job, opinion=after_reading(job.opinion, goal.head, "", None, ending, now))


def review_costs(
    played: Iterable[tuple[Inspection, float, Cause | None]], world: World, measured: Measured
) -> Iterator[ReviewCost]:
    """`played` has the seconds that each worked and how it ended. `world` is the morning's."""
    spent: dict[int | None, list[Estimate]] = defaultdict(list)
    done: dict[int | None, int] = defaultdict(int)
    left: dict[int | None, int] = defaultdict(int)
    for inspection, seconds, cause in played:
        whole = estimate_for(inspection, world, measured)
        spent[inspection.account_id].append(_scaled(whole, seconds / whole.seconds))
        done[inspection.account_id] += cause is Cause.PASSED
    for project_id, jobs in world.in_review.items():
        left[world.projects[project_id].reviewer_id] += sum(awaits_opinion(j, world) for j in jobs)
    for account in world.accounts.values():
        if spent[account.id] or left[account.id]:
            yield _cost(account.name, spent[account.id], done[account.id], left[account.id])


def _cost(account: str, spent: Sequence[Estimate], reviews: int, unread: int) -> ReviewCost:
    seconds, five_hour, weekly, usd = (sum(each[n] for each in spent) for n in range(4))
    total = Estimate(seconds, five_hour, weekly, usd)
    source = "from earlier ones" if all(each.earlier_jobs for each in spent) else "by the default"
    said = []
    if spent:
        given = counted(reviews, "second opinion")
        said.append(f"{given} from {account} should take {figures_of(total)} ({source}).")
    if unread:
        said.append(f"{account} will not get to read {counted(unread, 'Job')}.")
    return ReviewCost(
        account=account,
        reviews=reviews,
        unread=unread,
        seconds=total.seconds,
        five_hour_percent=total.five_hour_percent,
        weekly_percent=total.weekly_percent,
        usd=total.usd,
        text=" ".join(said),
    )
