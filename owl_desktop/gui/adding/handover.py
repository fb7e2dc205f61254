"""The part of New Job that hands over a conversation, and the checkout's uncommitted changes."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QComboBox
from shiboken6 import isValid

from owl_desktop.control.conversations import ConversationView, HandoverOptions, ListConversations
from owl_desktop.core.text import first_line, joined
from owl_desktop.gui.adding.dialog import JobDialog
from owl_desktop.gui.context import Context
from owl_desktop.gui.widgets.labels import tooltip
from owl_desktop.gui.wording import when

_TITLE_CHARS = 70


class HandoverChooser(QObject):
    """It is no part of the draft: by tomorrow, the conversations and the changes are others."""

    def __init__(self, context: Context, dialog: JobDialog) -> None:
        super().__init__(dialog)
        self._link, self._dialog = context.link, dialog
        self._asked = 0
        self._conversations = QComboBox()
        policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        self._conversations.setSizeAdjustPolicy(policy)
        about = "The Agent carries on a copy of one of your conversations in this Project."
        self._conversations.setToolTip(tooltip(about))
        self._changes = QCheckBox("Take my uncommitted changes along")
        about = "They become part of the Job’s diff, on your branch. Your checkout stays as it is."
        self._changes.setToolTip(tooltip(about))
        dialog.add_handover(self._conversations, self._changes)
        dialog.project.currentIndexChanged.connect(self._change_project)
        dialog.activated.connect(self._list)
        self._change_project()

    def options(self) -> HandoverOptions | None:
        conversation, with_changes = self._conversations.currentData(), self._changes.isChecked()
        if not (conversation or with_changes):
            return None
        return HandoverOptions(conversation=conversation, with_changes=with_changes)

    def clear(self) -> None:
        self._conversations.setCurrentIndex(0)
        self._changes.setChecked(False)

    def _change_project(self) -> None:
        self._conversations.clear()
        self._conversations.addItem("No conversation", None)
        self._list()

    def _list(self) -> None:
        """A refusal offers nothing: sending the form says what is wrong with the Project."""
        self._asked += 1
        offer = partial(self._offer, self._asked)
        query = ListConversations(project=self._dialog.project.currentData())
        self._link.send(query, offer, lambda _error: offer(()))

    def _offer(self, asked: int, found: tuple[ConversationView, ...]) -> None:
        """The one that is chosen stays, even if it is no longer among the most recent."""
        if not isValid(self) or asked != self._asked:
            return
        box = self._conversations
        for index in range(box.count() - 1, 0, -1):
            if index != box.currentIndex():
                box.removeItem(index)
        for each in found:
            if each.id != box.currentData():
                at = when(each.changed_at, self._link.snapshot)
                box.addItem(joined(at, first_line(each.title, _TITLE_CHARS)), each.id)
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0))
