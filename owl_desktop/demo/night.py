"""One showing of the demo, from an empty folder to no folder."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from owl_desktop.app import run_app
from owl_desktop.control.app import GetStatus, Quit, Status
from owl_desktop.core.errors import OwlError
from owl_desktop.demo.director import ENDED_EARLY, Director, Tell
from owl_desktop.demo.stage import Stage
from owl_desktop.demo.user import ScriptedUser
from owl_desktop.service.client import Client
from owl_desktop.system import autostart
from owl_desktop.system.folders import delete_folder

_BANNER = "Demo: the Agent and the user are scripted. Everything here is deleted when you quit."


def play_night(
    tell: Tell,
    on_morning: Callable[[Status, Path], None],
    *,
    window: bool,
    stay: bool,
    beat_seconds: float,
) -> Status:
    """The morning's status, which `on_morning` gets too, with the home while it still exists.

    Raises `OwlError` unless every Job ends as scripted.
    """
    mornings: list[Status] = []
    with tempfile.TemporaryDirectory(prefix="owl-demo-", ignore_cleanup_errors=True) as folder:
        stage, user = Stage(Path(folder).resolve()), ScriptedUser()
        stage.build()
        os.environ.update(stage.git_env)

        def direct() -> None:
            client = Client(stage.paths)
            director = Director(stage, user, tell, beat_seconds)
            director.play()
            mornings.append(client.send(GetStatus()))
            on_morning(mornings[0], stage.paths.data)
            if stay:
                user.walk_away()  # so that what the real user queues or retries runs too
            else:
                director.land()
                client.send(Quit())

        try:
            run_app(
                stage.paths,
                window="shown" if window else "none",
                watcher=user,
                companion=direct,
                banner=_BANNER,
                ends_on_review=stay,
            )
        finally:
            if autostart.is_enabled(stage.paths):  # it can be turned on in the window
                autostart.set_enabled(stage.paths, False)
            if (work := stage.paths.work) != stage.paths.data:
                with suppress(OSError):
                    delete_folder(work)
    if not mornings:
        raise OwlError(ENDED_EARLY)
    return mornings[0]
