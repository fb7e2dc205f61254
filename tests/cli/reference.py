"""Writes the generated parts of docs/reference.md from the real commands, records and settings."""

import inspect
import re
from enum import Enum
from pathlib import Path

import click
from msgspec import inspect as types

from owl_desktop.cli.views.review_view import FileMark
from owl_desktop.control import accounts, app, automation, command, forecast, jobs, projects
from owl_desktop.control.conversations import ConversationView, SkillView
from owl_desktop.core import limits
from owl_desktop.core.option_kinds import MAX_OPTION_CHARS
from owl_desktop.core.review.records import PlacedComment
from owl_desktop.core.settings import SETTINGS, Settings, shown_value
from owl_desktop.core.units import describe_duration
from owl_desktop.core.work import FileDiff
from tests.support.cli import commands

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"

_PRINTED = (
    *(jobs.JobView, jobs.JobDetail, FileDiff, jobs.ImportView, app.Status, app.Report),
    *(PlacedComment, FileMark, ConversationView, SkillView),
    *(accounts.AccountView, projects.ProjectView, projects.Suggestion, projects.Trial),
    *(automation.RuleView, automation.RoutineView, app.SettingView, app.Finding, app.Collected),
    *(forecast.Forecast, command.Done),
)
_SCALARS = {
    types.IntType: "integer",
    types.FloatType: "number",
    types.StrType: "text",
    types.BoolType: "boolean",
    types.DateTimeType: "time",
    types.NoneType: "null",
}
_FEWEST_SHARED_OPTIONS = 6


def _table(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def _as_markdown(text):
    return re.sub(r"(?<![\w-])--[a-z-]+", r"`\g<0>`", " ".join(text.split()))


def _options(command, context):
    return {
        param.get_help_record(context)[0]: param
        for param in command.params
        if isinstance(param, click.Option) and "--json" not in param.opts
    }


def _command(name, command, earlier):
    context = click.Context(command)
    arguments = [each for each in command.collect_usage_pieces(context) if each != "[OPTIONS]"]
    yield f"### {' '.join(['owl', name, *arguments])}"
    yield _as_markdown(inspect.cleandoc(command.help))
    options = _options(command, context)
    described = {(usage, param.help) for usage, param in options.items()}
    for other, its_options in earlier.items():
        if len(shared := described & its_options) >= _FEWEST_SHARED_OPTIONS:
            flags = [f"`{p.opts[-1]}`" for usage, p in options.items() if (usage, p.help) in shared]
            options = {usage: p for usage, p in options.items() if (usage, p.help) not in shared}
            yield f"It takes {', '.join(flags)} as `owl {other}` does."
    earlier[name] = described
    if options:
        rows = [(f"`{usage}`", _option_help(param)) for usage, param in options.items()]
        yield _table(["Option", "Meaning"], rows)


def _option_help(option):
    notes = ["Required."] * option.required + ["May be repeated."] * option.multiple
    return " ".join([_as_markdown(option.help), *notes])


def _commands():
    earlier = {}
    leaves = [(" ".join(path), c) for path, c in commands() if not isinstance(c, click.Group)]
    return "\n\n".join(part for name, each in leaves for part in _command(name, each, earlier))


def _name(kind):
    return "Usage" if kind is accounts.WindowView else kind.__name__.removesuffix("View")


def _describe(kind, named):
    """Adds the records and enumerations that it mentions to `named`."""
    match kind:
        case types.StructType() | types.EnumType():
            if kind.cls not in named:
                named.append(kind.cls)
            return _name(kind.cls)
        case types.UnionType():
            return " or ".join(_describe(each, named) for each in kind.types)
        case types.VarTupleType():
            return f"[{_describe(kind.item_type, named)}]"
        case types.DictType():
            return f"{{{_describe(kind.key_type, named)}: {_describe(kind.value_type, named)}}}"
    return _SCALARS[type(kind)]


def _shapes():
    named, records, enumerations = list(_PRINTED), [], []
    for each in named:  # it grows meanwhile
        if issubclass(each, Enum):
            enumerations.append((_name(each), ", ".join(f"`{value}`" for value in each)))
            continue
        base = next(c for c in each.__mro__ if c.__name__ != each.__name__)  # see `add_to_view`
        inherited = base.__struct_fields__
        keys = [f"the keys of {_name(base)}"] if inherited else []
        fields = [field for field in types.type_info(each).fields if field.name not in inherited]
        keys += [f"`{field.name}` {_describe(field.type, named)}" for field in fields]
        records.append((_name(each), ", ".join(keys)))
    return f"{_table(['Object', 'Keys'], records)}\n\n{_table(['Word', 'One of'], enumerations)}"


def _settings():
    def row(key, setting):
        default = str(shown_value(Settings(), key))
        choices = ", ".join(f"`{choice}`" for choice in setting.kind.choices)
        is_truth = default in ("True", "False")
        about = f"{setting.about} One of {choices}." if choices and not is_truth else setting.about
        return f"`{key}`", f"`{default.lower() if is_truth else default}`", about

    return _table(["Setting", "Default", "Meaning"], [row(*each) for each in SETTINGS.items()])


def _limits():
    def size(count):
        return f"{count // limits.MIB} MiB"

    rows = [
        ("A prompt or a note", size(limits.MAX_PROMPT_BYTES), "Refused"),
        (
            "Attachments of a Job",
            f"{limits.MAX_ATTACHMENTS}, of {size(limits.MAX_ATTACHED_BYTES)} in all",
            "Refused",
        ),
        (
            "The text of [a skill](skills.md#where-the-files-come-from)",
            size(limits.MAX_TAUGHT_FILE_BYTES),
            "Left out",
        ),
        ("A file to import", size(limits.MAX_IMPORT_BYTES), "Refused"),
        ("YAML to import", f"{limits.MAX_YAML_CHARS:,} characters", "Refused"),
        ("Items in a list to import", f"{limits.MAX_UNFINISHED_JOBS:,}", "Refused"),
        ("Unfinished Jobs", f"{limits.MAX_UNFINISHED_JOBS:,}", "No more are added"),
        ("A conversation to hand over", size(limits.MAX_CONVERSATION_BYTES), "Refused"),
        ("A TTL", f"{limits.MAX_TTL:,}", "Refused"),
        ("Retries", f"{limits.MAX_RETRIES:,}", "Refused"),
        ("Runs at once", f"{limits.MAX_PARALLEL}", "Refused"),
        ("A duration", f"{limits.MAX_DURATION_SECONDS // 86_400:,} days", "Refused"),
        ("A name", f"{limits.MAX_NAME_CHARS} characters", "Refused"),
        ("An option's text or list", f"{MAX_OPTION_CHARS:,} characters", "Refused"),
        ("A title", f"{limits.MAX_TITLE_CHARS} characters", "Cut short"),
        ("Jobs that one `--ask` reads", f"{limits.MAX_JOBS_ASKED}", "The rest wait for the next"),
        ("Questions on a Job", f"{limits.MAX_QUESTIONS}", "The first are kept"),
        ("A question", f"{limits.MAX_QUESTION_CHARS:,} characters", "Cut short"),
        ("Files that @ completes", f"{limits.MAX_FILES_OFFERED:,}", "The shortest are offered"),
        ("Forms with unsent text", f"{limits.MAX_UNSENT_FORMS}", "The newest are kept"),
        ("Draft comments on a Job", f"{limits.MAX_DRAFTS}", "Refused"),
        ("A comment", f"{limits.MAX_COMMENT_CHARS:,} characters", "Refused"),
        ("Lines under a comment", f"{limits.MAX_COMMENTED_LINES}", "Refused"),
        ("Their code", f"{limits.MAX_COMMENTED_CHARS:,} characters", "Cut short"),
        ("A file or image in a review", size(limits.MAX_SHOWN_FILE_BYTES), "It is not shown"),
        ("A Run's log", size(limits.MAX_RUN_LOG_BYTES), "Its start and end are kept"),
        ("Kept files of a Job", f"{limits.MAX_KEPT_BYTES // limits.MIB} MiB", "The worktree stays"),
        (
            "A new file in Owl's commit",
            f"{limits.MAX_NEW_FILE_BYTES // limits.MIB} MiB",
            "Withheld",
        ),
        ("Left-out paths listed", str(limits.MAX_PATHS_LISTED), "The others are still kept"),
        ("Tests read per check", f"{limits.MAX_REPORTED_TESTS:,}", "The results are partial"),
        ("A pull request template", f"{limits.MAX_TEMPLATE_BYTES:,} bytes", "It is left out"),
        ("Notes from a pull request at once", f"{limits.MAX_HOST_NOTES}", "Read it again for more"),
        ("One such note", f"{limits.MAX_HOST_NOTE_CHARS:,} characters", "It is cut short"),
        ("A test report", f"{limits.MAX_REPORT_BYTES // limits.MIB} MiB", "It is not read"),
        ("Restoring a dropped Job", describe_duration(limits.KEEP_DROPPED_SECONDS), "Refused"),
    ]
    return _table(["What", "Limit", "Beyond it"], rows)


_PARTS = {"commands": _commands, "shapes": _shapes, "settings": _settings, "limits": _limits}


def up_to_date(page):
    for name, generate in _PARTS.items():
        opening, closing = f"<!-- {name}: written by ./dev reference -->\n", "<!-- end -->"
        start = page.index(opening) + len(opening)
        page = f"{page[:start]}\n{generate()}\n\n{page[page.index(closing, start) :]}"
    return page


if __name__ == "__main__":
    PAGE.write_text(up_to_date(PAGE.read_text("utf-8")), "utf-8")
