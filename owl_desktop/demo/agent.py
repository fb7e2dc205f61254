"""The scripted Agent. It runs on the `command` Driver, as any program could."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from owl_desktop.demo.script import Scene, scene_for
from owl_desktop.demo.stage import Stage, copy_files
from owl_desktop.system.bundle import inherited
from owl_desktop.system.paths import resource

_CUE_LOOK_SECONDS = 0.05
_NO_SCRIPT = (
    "I am the demo's scripted Agent, and my script has nothing for this. I changed nothing."
)


def act(stage: Stage, beat_seconds: float) -> None:
    """Plays one Run in the current folder. `beat_seconds` gives a watcher time to read."""
    job_id, run_number = int(os.environ["OWL_JOB_ID"]), int(os.environ["OWL_RUN_NUMBER"])
    scene = scene_for(sys.stdin.buffer.read().decode(errors="replace"), run_number)
    if scene is None:
        print(_NO_SCRIPT)
        return
    time.sleep(beat_seconds)
    _report_usage(job_id, run_number)
    _leave_note("handoff.md", f"Scripted Agent, Run {run_number}: {scene.doing}.")
    if scene.edits:
        _commit_edits(scene, stage)
    time.sleep(beat_seconds)
    if scene.visit:
        _wait_for_visit(stage.midway_cue(job_id))
    if scene.question:
        _leave_note("blocked.md", scene.question)
    print(f"{scene.summary or scene.question} (Scripted.)")


def _report_usage(job_id: int, run_number: int) -> None:
    """Made-up figures, which stay under the ceilings."""
    for window, percent, hours_left in (
        ("five_hour", 8 * job_id + run_number, 3),
        ("weekly", 20 + job_id, 90),
    ):
        resets_at = (int(time.time()) // 3600 + hours_left) * 3600
        usage = {"owl": "usage", "window": window, "percent": percent, "resets_at": resets_at}
        print(json.dumps(usage), flush=True)


def _leave_note(name: str, text: str) -> None:
    Path(".owl").mkdir(exist_ok=True)
    Path(".owl", name).write_text(f"{text}\n", encoding="utf-8")


def _commit_edits(scene: Scene, stage: Stage) -> None:
    names = copy_files(resource("demo", "edits", scene.edits), Path.cwd())
    print(f"{scene.doing}: {', '.join(names)}", flush=True)
    # A sequel that is played twice has nothing new to commit.
    for arguments in (["add", *names], ["commit", "--quiet", "--allow-empty", "-m", scene.doing]):
        subprocess.run(["git", *arguments], env=inherited() | stage.git_env, check=True)


def _wait_for_visit(cue: Path) -> None:
    cue.touch()
    while cue.exists():
        time.sleep(_CUE_LOOK_SECONDS)
