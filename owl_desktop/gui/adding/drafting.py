"""The drafts of Jobs. Each stays with its Project, and a change to a Job stays with that Job."""

from secrets import token_hex

from owl_desktop.gui.adding.dialog import JobDialog
from owl_desktop.gui.context import Context
from owl_desktop.gui.drafts import FIRST_JOB, FIRST_RELEASE, Drafts
from owl_desktop.gui.kept_texts import Texts

_NEW = "new "
LAST_FORM = "last"  # its Project and its size


class NewJobDraft:
    """Keeps what the form holds. A Project shows its newest draft, and then the one before."""

    def __init__(
        self, context: Context, drafts: Drafts, dialog: JobDialog, prompt: str, project: str
    ) -> None:
        self._context, self._drafts, self._dialog = context, drafts, dialog
        self._name = ""
        self._is_restored = self._is_filling = False
        self._adopt(drafts, FIRST_RELEASE)
        self._adopt(context.drafts, FIRST_JOB)
        self._project = project or self._last_project()
        if prompt:  # it is a draft only once it is changed
            self._begin({"prompt": prompt})
        else:
            self._show_newest()
        dialog.edited.connect(self._keep)
        dialog.discard.clicked.connect(self._discard)

    def sent(self) -> None:
        """Whatever the form holds from now on is another Job's."""
        self._drafts.keep(self._name, {})
        self._name, self._is_restored = _NEW + token_hex(8), False

    def _projects(self) -> dict[str, str]:
        """Each one's id by its name. A draft has the id, since a Project can be renamed."""
        projects = self._context.link.snapshot.world.projects.values()
        return {each.name: str(each.id) for each in projects if not each.removed}

    def _adopt(self, source: Drafts, name: str) -> None:
        """Takes over a draft that names its Project."""
        if old := source.forms.get(name):
            source.keep(name, {})
            project = self._projects().get(old.get("project", ""), "")
            self._remember(project)
            if old.get("prompt"):
                self._drafts.keep(_NEW + token_hex(8), old | {"project": project})

    def _remember(self, project_id: str) -> None:
        last = self._drafts.forms.get(LAST_FORM, {})
        self._drafts.keep(LAST_FORM, last | {"project": project_id})

    def _last_project(self) -> str:
        names = {each: name for name, each in self._projects().items()}
        last = self._drafts.forms.get(LAST_FORM, {}).get("project", "")
        return names.get(last) or str(self._dialog.project.currentData())

    def _show_newest(self) -> None:
        """The draft of a Project that is gone is offered for any other."""
        projects = self._projects()
        others = set(projects.values()) - {projects.get(self._project)}
        for name, texts in reversed(self._drafts.forms.items()):
            if name.startswith(_NEW) and texts.get("project") not in others:
                self._begin(texts, name)
                return
        self._begin({})

    def _begin(self, texts: Texts, name: str = "") -> None:
        self._name, self._is_restored = name or _NEW + token_hex(8), bool(name)
        self._is_filling = True
        self._dialog.fill(texts | {"project": self._project})
        self._is_filling = False
        self._dialog.say(f"Your draft for {self._project}." if name else "", can_discard=bool(name))

    def _keep(self) -> None:
        if self._is_filling:
            return
        texts = self._dialog.texts()
        has_moved, self._project = texts["project"] != self._project, texts["project"]
        project_id = self._projects().get(self._project, "")
        self._remember(project_id)
        # What was written just now goes along, since the user is only choosing its Project.
        if has_moved and (self._is_restored or not _says_anything(texts)):
            self._show_newest()
        else:
            kept = texts | {"project": project_id} if _says_anything(texts) else {}
            self._drafts.keep(self._name, kept)

    def _discard(self) -> None:
        self._drafts.keep(self._name, {})
        self._show_newest()


def _says_anything(texts: Texts) -> bool:
    return any(texts.get(field, "").strip() for field in ("prompt", "title", "attach"))


class EditDraft:
    """Keeps the fields that differ from the Job's, until they are saved or cancelled."""

    def __init__(self, drafts: Drafts, dialog: JobDialog, job_id: int, texts: Texts) -> None:
        self._drafts, self._dialog, self._name = drafts, dialog, f"job {job_id}"
        dialog.fill(texts)
        self.before = dialog.texts()  # as the form holds it, which may differ in newlines
        if unsaved := drafts.forms.get(self._name):
            dialog.fill(self.before | unsaved)
            dialog.say("These changes of yours are not saved yet.", can_discard=True)
        dialog.edited.connect(self._keep)
        dialog.discard.clicked.connect(self._discard)
        dialog.cancel.clicked.connect(self.sent)

    def sent(self) -> None:
        self._drafts.keep(self._name, {})

    def changed(self) -> Texts:
        texts = self._dialog.texts()
        return {field: text for field, text in texts.items() if text != self.before[field]}

    def _keep(self) -> None:
        self._drafts.keep(self._name, self.changed())

    def _discard(self) -> None:
        self._dialog.fill(self.before)
        self._dialog.say("")
