"""The least that an app of Owl's kind can be: python bare_app.py DATABASE shown|hidden"""

import sys

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QApplication, QStyle, QSystemTrayIcon, QTableView
from sqlalchemy import create_engine, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column


class Base(DeclarativeBase):
    pass


class Job(Base):
    __tablename__ = "jobs"
    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str]
    state: Mapped[str]


class Jobs(QAbstractTableModel):
    def __init__(self, database):
        super().__init__()
        with Session(create_engine(f"sqlite:///{database}")) as session:
            self._rows = [(job.id, job.title, job.state) for job in session.scalars(select(Job))]

    def rowCount(self, parent=None):
        return len(self._rows)

    def columnCount(self, parent=None):
        return 3

    def data(self, index, role):
        return self._rows[index.row()][index.column()] if role == Qt.DisplayRole else None


if __name__ == "__main__":
    app = QApplication()
    table, jobs = QTableView(windowTitle="Bare"), Jobs(sys.argv[1])
    table.setModel(jobs)
    table.resize(1200, 700)
    tray = QSystemTrayIcon(app.style().standardIcon(QStyle.SP_ComputerIcon))
    tray.show()
    table.setVisible(sys.argv[2] == "shown")
    app.exec()
