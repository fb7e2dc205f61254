"""Files of tasks to import. `task_formats` reads them.

Every command loads `Task`, so what only reading a file needs is imported when one is read.
"""

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_IMPORT_BYTES, MIB
from owl_desktop.core.record import Record
from owl_desktop.core.text import counted


class Task(Record, frozen=True, kw_only=True):
    """One item of an imported file. Its key is what keeps it from being added twice."""

    title: str
    prompt: str
    key: str
    place: str = ""  # such as "tasks.md, line 4", for errors
    former_keys: tuple[str, ...] = ()  # if Jobs have all of these, an earlier release added it


class TaskList(Record, frozen=True):
    tasks: tuple[Task, ...]
    left_out: tuple[str, ...]  # a sentence for each line that the user may have meant as a task
    cautions: tuple[str, ...] = ()

    def remarks(self, most: int) -> list[str]:
        """Any cautions, the first lines that were left out, and how many more."""
        remarks = [f"Left out {sentence}" for sentence in self.left_out[:most]]
        if rest := len(self.left_out) - len(remarks):
            remarks.append(f"Left out {counted(rest, 'more line')}.")
        return [*self.cautions, *remarks]


def read_task_list(data: bytes, name: str) -> TaskList:
    """The open tasks in the file called `name`. It may have none, if all are finished."""
    from owl_desktop.core.task_formats.detection import read_any

    if len(data) > MAX_IMPORT_BYTES:
        raise OwlError(f"{name} is over the limit of {MAX_IMPORT_BYTES // MIB} MiB. Split it.")
    return _without_repeats(read_any(data, name))


def _without_repeats(found: TaskList) -> TaskList:
    by_key: dict[str, Task] = {}
    left_out = list(found.left_out)
    for task in found.tasks:
        if by_key.setdefault(task.key, task) is not task:
            left_out.append(f"{task.place}: “{task.title}” repeats an earlier task.")
    return TaskList(tuple(by_key.values()), tuple(left_out), found.cautions)
