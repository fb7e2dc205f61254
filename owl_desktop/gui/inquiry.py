"""A query that a widget asks again whenever its answer may have changed."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtCore import QObject, QTimer

from owl_desktop.control.command import Query, Reply
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.widgets.page import LiveWidget
from owl_desktop.service.link import OnError


class Inquiry(QObject, Generic[Reply]):
    """One is in flight at a time. Of those asked meanwhile, only the last is sent."""

    def __init__(
        self,
        widget: LiveWidget,
        on_reply: Callable[[Reply], object],
        on_error: OnError | None = None,
        *,
        delay_ms: int = 0,
    ) -> None:
        super().__init__(widget)
        self._link = widget.context.link
        self._on_reply = on_reply
        self._on_error = on_error or self._link.refused.emit
        self._wanted: tuple[Query[Reply], object] | None = None
        self._sent: tuple[Query[Reply], object] | None = None
        self._is_waiting = False
        self.delay_ms = delay_ms
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._send)

    def ask(self, query: Query[Reply], facts: object) -> None:
        """`facts` are what the answer depends on. While they stay equal, it is not asked again."""
        self._wanted = query, facts
        self._catch_up()

    def forget(self) -> None:
        """Has the next `ask` sent even if its facts are the same."""
        self._sent = self._wanted = None

    def postpone(self) -> None:
        """Begins the delay again, if one is running."""
        if self._delay.isActive():
            self._delay.start(self.delay_ms)

    def withdraw(self) -> None:
        """Drops what has been asked and not yet sent."""
        self._wanted = self._sent
        if self._delay.isActive():
            self._delay.stop()
            self._is_waiting = False

    def _catch_up(self) -> None:
        if not self._is_waiting and self._wanted != self._sent:
            self._is_waiting = True
            self._delay.start(self.delay_ms)

    def _send(self) -> None:
        self._sent = self._wanted
        if self._sent:
            self._link.send(self._sent[0], self._take, self._take)
        else:
            self._is_waiting = False

    def _take(self, answer: Reply | OwlError) -> None:
        self._is_waiting = False
        if isinstance(answer, OwlError):
            self._on_error(answer)
        else:
            self._on_reply(answer)
        self._catch_up()
