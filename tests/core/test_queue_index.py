from math import inf

from msgspec.structs import replace

from owl_desktop.core.gates import Gates
from owl_desktop.core.jobs import UNFINISHED, queue_order
from owl_desktop.core.plan import plan
from owl_desktop.core.queue_index import FixedQueue, IndexedQueue, line_of
from owl_desktop.core.settings import Settings
from tests.support import worlds
from tests.support.random_worlds import NOW, Dice
from tests.support.worlds import after, at, five_hours, job, status


def decided(world):
    result = plan(world, NOW)
    return result.starts, result.probes, result.awaiting_probe, result.wake_at, result.work_ahead


def test_a_plan_is_the_same_for_an_index_and_a_list_however_the_jobs_change():
    starts = 0
    for seed in range(400):
        dice = Dice(seed)
        world = dice.world()
        index, jobs = IndexedQueue(world.queue, world.jobs), dict(world.jobs)
        for new_id in range(100, 110):
            queue = sorted((each for each in jobs.values() if each.holds_position), key=queue_order)
            expected = decided(replace(world, jobs=jobs, queue=queue))
            assert list(index) == queue, seed
            assert decided(replace(world, jobs=index.by_id, queue=index)) == expected, seed
            starts += len(expected[0])
            changed = dice.choice([*jobs.values(), dice.job(new_id, [*world.projects.values()])])
            state = dice.choice([*sorted(UNFINISHED), changed.state, changed.state])
            if state in UNFINISHED:
                jobs[changed.id] = replace(changed, state=state)
                index.put(jobs[changed.id])
    assert starts > 500


def test_a_fixed_queue_is_scanned_until_every_line_is_refused_and_no_further():
    jobs = [job(id, 2 if id == 450 else 1) for id in range(1, 1001)]
    world = worlds.world(*jobs, settings=Settings(max_parallel=3))
    queue = FixedQueue(world.queue)

    assert decided(replace(world, queue=queue)) == decided(world)
    assert [start.job.id for start in plan(replace(world, queue=queue), NOW).starts] == [1, 450]
    lines = {line_of(each) for each in jobs}
    assert list(queue.until_refused({line_of(jobs[0])})) == jobs
    assert len(list(queue.until_refused(lines))) == 100


def test_a_plan_looks_at_one_job_of_each_line_that_cannot_start():
    chain = [job(id, 2, **after(id - 1)) for id in range(502, 1000)]
    jobs = *(job(id) for id in range(1, 501)), job(501, 2), *chain
    world = worlds.world(*jobs, settings=Settings(max_parallel=3))
    index, seen = IndexedQueue(world.queue, world.jobs), []

    def watched(*args):
        for each in IndexedQueue.candidates(index, *args):
            seen.append(each.id)
            yield each

    index.candidates = watched
    assert [start.job.id for start in plan(replace(world, queue=index), NOW).starts] == [1, 501]
    assert seen == [1, 2, 501]


def test_a_closed_line_is_left_out_until_its_reason_runs_out():
    world = worlds.world(job(2), job(3, 2), statuses={1: status(five_hours(90, "04:00"))})
    index, gates = IndexedQueue(world.queue, world.jobs), Gates(world, worlds.NOW)
    assert not gates.is_open(job(2))
    index.close(gates.found_closed())
    index.put(job(1))
    index.reopen(at("03:59"))
    assert [each.id for each in index.candidates((), None)] == [3]
    index.reopen(at("04:00"))
    assert [each.id for each in index.candidates((), None)] == [1, 2, 3]
    assert index.reopens_at == inf
