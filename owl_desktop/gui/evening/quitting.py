"""The question before a Quit that would cost work."""

from collections.abc import Callable

from PySide6.QtWidgets import QSystemTrayIcon, QWidget

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.text import counted, first_line
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import Dialog, confirm

_MOST_JOBS_NAMED = 6


def quit_warning(snapshot: Snapshot) -> str:
    """What quitting now would cost, if anything."""
    world = snapshot.world
    jobs = [world.jobs[run.job_id] for run in world.runs if run.job_id in world.jobs]
    lines = []
    if jobs:
        lines.append(f"Quitting interrupts {counted(len(jobs), 'Run')}. The work so far is kept.")
    for job in sorted(jobs, key=lambda job: job.ttl)[:_MOST_JOBS_NAMED]:
        left = f"will have {counted(job.ttl - 1, 'Run')} left"
        if job.ttl == 1:
            left = "is on its last Run, so it will wait until you extend it"
        lines.append(f"#{job.id}, “{first_line(job.title, 60)}”, {left}.")
    if world.queue:
        queued = counted(len(world.queue), "queued Job")
        lines.append(f"{queued} will not run until you open Owl again.")
    return "\n\n".join(lines)


def ask_before_quitting(window: QWidget | None, warning: str, quit: Callable[[], object]) -> Dialog:
    """With the window on show, it offers to close only that."""
    dialog = confirm(window, "Quit Owl?", warning, "Quit", quit)

    def stay() -> None:
        dialog.reject()
        if window:
            window.close()

    has_tray = QSystemTrayIcon.isSystemTrayAvailable()
    staying = Button("Stay in the tray" if has_tray else "Minimise instead", stay, keys="Ctrl+W")
    staying.setAutoDefault(True)
    dialog.footer.insertWidget(0, staying)
    return dialog
