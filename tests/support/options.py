"""A value for any option of a table, so that a new row is tested as soon as it is written."""

from typing import NamedTuple

from owl_desktop.core import option_kinds as kinds

OTHER_ACCOUNT = "other"
FOLDER = "apps/web"  # the repository must have it


class Sample(NamedTuple):
    value: object  # in a command and in the view
    flags: list  # on the command line
    typed: object  # in the form


def sample(table, option):
    """A value that is not the option's default."""
    flag, default = option.flag.split()[-1], table.default(option)
    match kind := option.kind:
        case kinds.Switch():
            return Sample(not default, [f"--no-{flag[2:]}" if default else flag], not default)
        case kinds.Many():
            items = _texts(kind.item)
            return Sample(items, [f"{flag}={item}" for item in items], "\n".join(items))
        case kinds.Variables():
            return Sample({"A": "b=c"}, [flag, "A=b=c"], "A=b=c")
        case kinds.Choice():
            member = next(each for each in kind.words if each != default)
            return Sample(member, [flag, member], kind.words[member])
        case kinds.AccountName():
            value = OTHER_ACCOUNT
        case kinds.RepositoryFolder():
            value = FOLDER
        case kinds.Count():
            value = kind.most if default == kind.least else kind.least
        case kinds.Percent() | kinds.Money():
            value = 12.75
        case _:
            value = _texts(kind)[0]
    return Sample(value, [flag, value], value)


def awkward(table, option):
    """A value that is not the default, and that an input cannot hold exactly, if there is one."""
    value = sample(table, option).value
    match option.kind:
        case kinds.Many():
            return tuple(f"{item}↵\n\N{NO-BREAK SPACE}end" for item in value)
        case kinds.Variables():
            return {"A": " b\nc "}
        case kinds.Percent() | kinds.Money():
            return 100 / 3
        case kinds.RepositoryFolder() | kinds.Word():
            return value
        case kinds.Text():
            return f"{value}\nend "
    return value


def _texts(kind):
    is_local = isinstance(kind, kinds.LocalPath | kinds.Program)
    return ("/nowhere/one", "/nowhere/two") if is_local else ("true", "echo")


def driver_for(option):
    """The Driver and the options of an Account that can have this option."""
    if option.key == "program":
        return "codex", {"program": "/nowhere/codex"}
    return "command", {"command": "false"}
