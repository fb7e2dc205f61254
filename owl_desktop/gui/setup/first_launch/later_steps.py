"""The steps after the Agent: the repository, the risks, the night and the first Job."""

from PySide6.QtWidgets import QCheckBox, QLineEdit

from owl_desktop.control.app import SetSetting
from owl_desktop.control.jobs import AddJob, JobDetail
from owl_desktop.control.projects import (
    AddProject,
    ProjectOptions,
    ProjectView,
    RemoveProject,
    TryProject,
)
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.accounts import ACCOUNT_OPTIONS
from owl_desktop.core.errors import OwlError
from owl_desktop.core.settings import parse_setting
from owl_desktop.core.text import as_sentence
from owl_desktop.core.units import describe_duration
from owl_desktop.gui.context import Context
from owl_desktop.gui.drafts import FIRST_JOB
from owl_desktop.gui.evening.sleep_banner import SleepBanner
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.setup.first_launch.step import Choices, Step, point
from owl_desktop.gui.setup.repository_form import RepositoryForm
from owl_desktop.gui.setup.trial_dialog import TrialDialog
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.form_dialog import TextBox
from owl_desktop.gui.widgets.layout import Card
from owl_desktop.gui.wording import EXAMPLE_PROMPT

_USUAL = ACCOUNT_OPTIONS.blank
_RISKS = {
    "An Agent works with nobody watching": (
        "It edits files and runs commands without asking. Its tool’s sandbox confines it where "
        "there is one; the Accounts page says whether there is."
    ),
    "Checks run the Agent’s code outside the sandbox": (
        "They run as you, with your files and your network. Use Owl only on repositories, and "
        "with prompts, that you trust."
    ),
    "It spends your subscription": (
        f"Unless you change its ceilings, Owl stops at {_USUAL.five_hour_ceiling:g}% of five hours "
        f"and {_USUAL.weekly_ceiling:g}% of the week, your own use included."
    ),
    "Passed checks do not make work right": (
        "Read the diff. Each Job stays on its own branch, and Owl merges or pushes only when you "
        "say so."
    ),
}


class RepositoryStep(Step):
    name = "Repository"

    def __init__(self, context: Context, choices: Choices) -> None:
        self.repository = RepositoryForm(context)
        lead = "It becomes your first Project. Work reaches your review once its checks pass."
        super().__init__(context, choices, "Choose a git repository", lead, self.repository)
        self.try_it = Button("Try it", self._try_soon, keys="Ctrl+T")
        text = "See whether the setup and the checks pass in a fresh worktree."
        self.body.addWidget(self.repository)
        self.body.addWidget(Banner(text, Tone.ACCENT, "flask", self.try_it))
        self.setFocusProxy(self.repository)

    def submit(self) -> None:
        self.repository.look(self._settle)

    def _options(self) -> ProjectOptions:
        path, changes = self.repository.folder.path(), self.repository.changes()
        return ProjectOptions(path=path, account=self.choices.account, **changes)

    def _settle(self) -> None:
        self.choices.repository = self._options()
        if self.isVisible():
            self.completed.emit()

    def _try_soon(self) -> None:
        self.repository.look(self._try)

    def _try(self) -> None:
        TrialDialog(self, self.context, TryProject(options=self._options())).open()


class RisksStep(Step):
    """It adds the Project, so that quitting halfway cannot skip the risks."""

    name, verb = "Risks", "I understand"

    def __init__(self, context: Context, choices: Choices) -> None:
        lead = "Owl guards against accidents. It cannot make a hostile prompt or repository safe."
        super().__init__(context, choices, "Know the risks", lead)
        for title, text in _RISKS.items():
            self.body.addLayout(point("warning", Tone.WARNING, title, text))
        self.body.addWidget(self.form)

    def submit(self) -> None:
        if self.choices.project:  # the user has gone back, perhaps to choose another repository
            self.send(RemoveProject(self.choices.project), "Adding the Project…", self._add)
        else:
            self._add(None)

    def _add(self, _removed: object) -> None:
        self.choices.project = ""
        self.send(AddProject(self.choices.repository), "Adding the Project…", self._added)

    def _added(self, project: ProjectView) -> None:
        self.choices.project = project.name
        self.completed.emit()


class NightStep(Step):
    name = "The night"

    def __init__(self, context: Context, choices: Choices) -> None:
        settings = context.link.snapshot.world.settings
        lead = (
            f"Owl starts after {describe_duration(settings.idle_after)} without keyboard or mouse, "
            "and freezes all work at your first touch."
        )
        super().__init__(context, choices, "When are you back?", lead, Form(stacked=True))
        share = f"{settings.morning_ceiling:g}%"
        about = f"Owl stops at {share} of a five-hour window that will still be open then."
        usual = QLineEdit(f"{settings.back_at:%H:%M}" if settings.back_at else "08:00")
        usual.setMaximumWidth(120)
        self.back_at = self.form.add("back_at", "I am usually back at", usual, about)
        box = QCheckBox("Start Owl in the tray when I log in, so that it never misses a night")
        box.setChecked(settings.start_at_login)
        box.setMinimumHeight(2 * box.sizeHint().height())
        box.setAccessibleName("Start at login")
        self.at_login = self.form.add("start_at_login", "", box)
        text = "A closed lid puts the machine to sleep, and on battery Owl waits."
        self.body.addWidget(self.form)
        self.body.addWidget(Card(point("power", Tone.ACCENT, "Plugged in, lid open", text)))
        self.body.addWidget(SleepBanner(context, only_with_jobs=False))
        self.setFocusProxy(self.back_at)

    def submit(self) -> None:
        try:
            parse_setting("back_at", text := self.back_at.text())
        except OwlError as error:
            self.refused.emit(error)
        else:
            self.send(SetSetting("back_at", text), "Saving…", self._save_login)

    def _save_login(self, _reply: object) -> None:
        command = SetSetting("start_at_login", str(self.at_login.isChecked()))
        self.send(command, "Saving…", lambda _reply: self.completed.emit())


class JobStep(Step):
    name, verb = "First Job", "Queue the Job"

    def __init__(self, context: Context, choices: Choices) -> None:
        lead = "Nobody can answer the Agent’s questions, so say what done looks like."
        super().__init__(context, choices, "Write your first Job", lead, Form(stacked=True))
        box = TextBox(EXAMPLE_PROMPT, rows=9)
        about = "Start with something small. Ctrl+Enter queues it."
        self.prompt = self.form.add("prompt", "What should the Agent do?", box, about)
        self.remedy = RemedyButton(context, keys="Ctrl+L")
        self.obstacle = Banner("", Tone.WARNING, "warning", self.remedy)
        self.body.addWidget(self.form)
        self.body.addWidget(self.obstacle)
        self.setFocusProxy(self.prompt)
        self.prompt.textChanged.connect(self._keep)

    def _keep(self) -> None:
        draft = {"prompt": self.prompt.toPlainText(), "project": self.choices.project}
        self.context.drafts.keep(FIRST_JOB, draft)

    def refresh(self, snapshot: Snapshot) -> None:
        account = next((a for a in snapshot.accounts() if a.name == self.choices.account), None)
        reason = account.reason if account else None
        self.obstacle.set(reason.text if reason else "", Tone.WARNING, "warning")
        self.obstacle.setVisible(reason is not None)
        self.remedy.set_remedy(reason.remedy if reason else None)

    def submit(self) -> None:
        command = AddJob(prompt=self.prompt.toPlainText(), project=self.choices.project)
        self.send(command, "Queueing…", self._queued)

    def _queued(self, job: JobDetail) -> None:
        self.context.drafts.keep(FIRST_JOB, {})
        self.completed.emit()
        plan = self.context.link.snapshot.plan
        queued = plan.world.jobs.get(job.id)
        obstacle = queued and plan.gates.obstacle(queued)
        then = as_sentence(obstacle.text) if obstacle else "It starts when you step away."
        self.context.toast(f"Queued #{job.id}. {then}")
