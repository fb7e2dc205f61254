from random import Random

import pytest
from msgspec.structs import replace

from owl_desktop.core.jobs import queue_order
from owl_desktop.core.ranks import RANK_GAP, ranks_for_move
from tests.support.worlds import job


def spaced(count, gap=RANK_GAP):
    return [job(id, rank=id * gap) for id in range(1, count + 1)]


def move(queue, moved, index):
    """Returns the queue as its ranks then sort it, and how many of them were rewritten."""
    others = [each for each in queue if each not in moved]
    ranks = ranks_for_move(others, index, moved)
    after = sorted((replace(j, rank=ranks.get(j.id, j.rank)) for j in queue), key=queue_order)
    wanted = [*others[:index], *moved, *others[index:]]
    assert [each.id for each in after] == [each.id for each in wanted]
    return after, len(ranks)


@pytest.mark.parametrize("index", [0, 1, 50, 99])
def test_a_move_rewrites_only_the_moved_job(index):
    queue = spaced(100)
    assert move(queue, [queue[20]], index)[1] == 1


@pytest.mark.parametrize("gap", [RANK_GAP, 1, 0])
def test_any_moves_give_the_order_that_was_asked_for(gap):
    dice, queue = Random(gap), spaced(12, gap)
    for _ in range(300):
        moved = dice.sample(queue, dice.randint(1, 12))
        queue, _ = move(queue, moved, dice.randint(0, len(queue) - len(moved)))
    assert all(abs(each.rank) < 2**53 for each in queue)


def test_moving_to_the_same_place_again_and_again_stays_cheap():
    queue, rewritten = spaced(200), 0
    for _ in range(500):
        queue, count = move(queue, [queue[-1]], 100)
        rewritten += count
    assert rewritten < 5 * 500
