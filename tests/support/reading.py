"""Opening the Reading screen, and reading its diff."""

from PySide6.QtCore import QPoint


def read(gui, job_id, *others, focus=None):
    """With `others`, a decision moves on to them."""
    gui.open("Queue")
    gui.context.open_job(job_id, [job_id, *others] if others else (), focus)
    screen = gui.window.shown
    gui.wait_until(lambda: screen.detail and screen.detail.id == job_id)
    gui.wait_until(lambda: screen.changes.source.reading or not screen.detail.runs, "the diff")
    return screen


def rows_of(view):
    return [view.diff.index(row).data() for row in range(view.diff.rowCount())]


def diff_of(gui, screen, having=None):
    """Waits for the diff, or for one of its rows."""

    def rows():
        return rows_of(screen.changes.view)

    gui.wait_until(lambda: having in rows() if having else rows(), lambda: f"{having} in {rows()}")
    return rows()


def go_to(view, row):
    view.setFocus()
    view.go_to(rows_of(view).index(row))


def point_on(view, row, x):
    return QPoint(x, view.visualRect(view.diff.index(rows_of(view).index(row))).center().y())
