"""Forms whose inputs are made from a table of options."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from owl_desktop.core import option_kinds as kinds
from owl_desktop.core.errors import OwlError
from owl_desktop.core.options import Option, OptionTable
from owl_desktop.core.record import Record
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.inputs import Counter, LinesEdit, Picker, VariablesEdit
from owl_desktop.gui.setup.server_list import ServerList
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.form_dialog import TextBox
from owl_desktop.gui.widgets.labels import literal


class _Input(NamedTuple):
    widget: QWidget
    read: Callable[[], Any]
    write: Callable[[Any], object]
    content: Callable[[], object]  # what is in the widget, which need not be a valid value


class OptionForm(Form):
    typed = Signal()  # the text of a one-line input has changed

    def __init__(self, context: Context, table: OptionTable[Any]) -> None:
        super().__init__()
        self._context, self._table = context, table
        self._inputs: dict[str, _Input] = {}
        self._filled_with: dict[str, object] = {}

    def add_option(self, key: str) -> None:
        option = self._table[key]
        self._inputs[key] = made = self._make_input(option)
        label = "" if isinstance(option.kind, kinds.Switch) else option.label
        self.add(key, label, made.widget, option.about if option.hint is None else option.hint)
        made.write(self._table.default(option))

    def add_section(self, section: str, but: str = "") -> None:
        """Adds the section's options that are not here yet."""
        for option in self._table:
            if option.section == section and option.key != but and option.key not in self:
                self.add_option(option.key)

    def fill(self, view: Record) -> None:
        for key, each in self._inputs.items():
            each.write(self._table[key].shown_in(view))
            self._filled_with[key] = each.content()

    def value(self, key: str) -> Any:
        try:
            return self._inputs[key].read()
        except OwlError as error:
            error.field = key
            raise

    def set_value(self, key: str, value: Any) -> None:
        self._inputs[key].write(value)

    def changes(self) -> dict[str, Any]:
        """The options whose inputs differ from what `fill` put there.

        An input cannot hold every value exactly, so one that is untouched is not read back.
        """
        return {
            key: self.value(key)
            for key, each in self._inputs.items()
            if each.content() != self._filled_with.get(key)
        }

    def _make_input(self, option: Option) -> _Input:
        match kind := option.kind:
            case kinds.Servers():
                servers = ServerList(self._context)
                return _Input(servers, servers.names, servers.set_names, servers.names)
            case kinds.Many():
                box = LinesEdit(option.example, kind.rows)
                return _Input(box, box.lines, box.set_lines, box.toPlainText)
            case kinds.Prose():
                text = TextBox(option.example, 6)
                return _Input(text, text.toPlainText, text.setPlainText, text.toPlainText)
            case kinds.Variables():
                env = VariablesEdit()
                return _Input(env, env.variables, env.set_variables, env.toPlainText)
            case kinds.Switch():
                tick = QCheckBox(literal(option.label))
                return _Input(tick, tick.isChecked, tick.setChecked, tick.isChecked)
            case kinds.Count():
                counter = Counter(kind.least, kind.most)
                return _Input(counter, counter.value, counter.setValue, counter.value)
            case kinds.Choice():
                return self._picker(option, kind.words)
            case kinds.AccountName():
                names = [account.name for account in self._context.link.snapshot.accounts()]
                return self._picker(option, {name: name for name in names})
        line = QLineEdit(placeholderText=option.example)
        line.textChanged.connect(self.typed)
        return _Input(
            line,
            lambda: self._parse(option, line.text().strip()),
            lambda value: line.setText("" if value is None else option.kind.format(value)),
            line.text,
        )

    def _picker(self, option: Option, words: Mapping[str, str]) -> _Input:
        nothing = {"": option.if_empty or "None"} if self._table.can_clear(option) else {}
        picker = Picker({**nothing, **words})
        return _Input(
            picker,
            lambda: self._parse(option, picker.value()),
            lambda value: picker.choose(value or ""),
            picker.value,
        )

    def _parse(self, option: Option, text: str) -> Any:
        if not text and self._table.can_clear(option):
            return self._table.default(option)
        return option.kind.parse(text)


def section_forms(
    context: Context, table: OptionTable[Any], begun: Mapping[Any, OptionForm]
) -> dict[str, OptionForm]:
    """A form for each section, with all of its options. `begun` has those with other inputs too."""
    forms = dict(begun)
    for section in dict.fromkeys(option.section for option in table):
        if section not in forms:
            forms[section] = OptionForm(context, table)
        forms[section].add_section(section)
    return forms


def changes_in(forms: Iterable[OptionForm]) -> dict[str, Any]:
    return {key: value for form in forms for key, value in form.changes().items()}
