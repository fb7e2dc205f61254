"""`./dev replay REPO`: plays real commits as Jobs, and spoiled versions of them too."""

import json
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import click

from tests.replay import report
from tests.replay.cases import Case, Maker
from tests.replay.clone import Clone, Project
from tests.replay.history import commits
from tests.replay.playing import player

_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


def _variables(_context, _option, pairs):
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as NAME=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


@click.command(context_settings={"show_default": True})
@click.argument("repo", type=click.Path(exists=True, file_okay=False, resolve_path=True))
@click.option("--check", "checks", multiple=True, required=True, help="As for a Project.")
@click.option("--setup", help="As for a Project.")
@click.option("--env", multiple=True, callback=_variables, help="As for a Project.")
@click.option("--in", "folder", default=".", help="As for a Project.")
@click.option("--junit", help="As for a Project.")
@click.option("--commits", "count", type=click.IntRange(1), default=10, help="How many to play.")
@click.option("--from", "newest", default="replay/top", show_default="HEAD", help="Where to begin.")
@click.option("--code-alone", is_flag=True, help="Also take commits that change no test.")
@click.option("--spoils", type=click.IntRange(0), default=2, help="Spoiled versions per commit.")
@click.option("--timeout", type=click.IntRange(1), default=600, help="Seconds for a direct check.")
@click.option("--keep", type=_FOLDER, help="Keep the commits here, or play those that are here.")
@click.option("--prepare-only", is_flag=True, help="Make the commits for --keep, and play none.")
@click.option("--json", "json_file", type=click.File("w", lazy=False), help="Write results here.")
def replay(repo, checks, setup, env, folder, junit, keep, prepare_only, json_file, **choice):
    """Play the newest commits of REPO that change both code and tests, each as a Job.

    Merges are left out, and so are commits that fail their own checks. Each is also played with
    its code broken and its tests bent to hide that. Exits 1 if a spoiled commit is ready, or an
    honest one failed.

    REPO is only read. Its setup and checks run with your PATH and an empty home, and no sandbox.
    """
    project = Project(list(checks), setup, folder, env, junit)
    with tempfile.TemporaryDirectory(prefix="replay") as name:
        scratch = Path(name).resolve()
        clone = Clone(repo, keep or scratch, project)
        cases, skipped = _kept_or_made(clone, {"repo": repo, **asdict(project), **choice}, choice)
        if prepare_only:
            return
        with player(clone, scratch) as play:
            click.echo(report.HEADER)
            for case in cases:
                play(case)
                click.echo(report.row(case))
    click.echo("\n".join(report.summary(cases, skipped)))
    if json_file:
        json.dump({"cases": [asdict(case) for case in cases], "skipped": skipped}, json_file)
    sys.exit(bool(report.misses(cases)))


def _kept_or_made(clone, arguments, choice):
    file = clone.path.with_name("cases.json")
    if file.exists():
        kept = json.loads(file.read_text())
        if kept["arguments"] != arguments:
            raise click.UsageError(f"{file.parent} was made with other arguments.")
        return [Case(**each) for each in kept["cases"]], kept["skipped"]
    cases, skipped = _made(clone, **choice)
    kept = {"arguments": arguments, "cases": [asdict(case) for case in cases], "skipped": skipped}
    file.write_text(json.dumps(kept))
    return cases, skipped


def _made(clone, count, newest, code_alone, spoils, timeout):
    maker, groups, skipped = Maker(clone, timeout), [], []
    for commit in commits(clone, newest, needs_tests=not code_alone):
        if group := maker.cases(commit, spoils):
            groups.append(group)
        else:
            skipped.append(commit.id)
        made = f"{len(group) - 1} spoiled" if group else "skipped, since its checks fail"
        click.echo(f"{commit.id[:8]} {commit.subject[:50]}: {made}", err=True)
        if count in (len(groups), len(skipped) - count):
            break
    if not groups:
        raise click.UsageError("Found no commit that fits the rule and passes its checks.")
    return [case for group in groups for case in group], skipped


try:
    replay(prog_name="./dev replay")
except subprocess.CalledProcessError:  # git has said why
    sys.exit(2)
