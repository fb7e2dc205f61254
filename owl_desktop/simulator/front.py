"""`Front`, kept for programs written against 0.1.0. The forecast itself uses `IndexedQueue`."""

from collections.abc import Iterator

from owl_desktop.core.gates import Gates
from owl_desktop.core.jobs import Job
from owl_desktop.core.queue_index import IndexedQueue
from owl_desktop.core.world import World


class Front(IndexedQueue):
    """The whole queue, in its order, under the names that were released."""

    def __init__(self, world: World, now: float) -> None:
        super().__init__(world.queue, world.jobs)

    def with_shut_out(self) -> Iterator[Job]:
        return iter(self)

    def shut_out(self, gates: Gates) -> None:
        self.close(gates.found_closed())

    def add(self, job: Job) -> None:
        self.put(job)

    def update(self, job: Job) -> None:
        self.put(job)
