"""Keeps modules that have moved since a release importable under their old names."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Old name to present name, both within `owl_desktop`.
MOVED = {
    "agents.errands": "agents.short_process",
    "cli.account": "cli.commands.account",
    "cli.account_view": "cli.views.account_view",
    "cli.add": "cli.commands.add",
    "cli.app": "cli.commands.app",
    "cli.completion": "cli.commands.completion",
    "cli.config": "cli.commands.config",
    "cli.demo": "cli.commands.demo",
    "cli.diff_view": "cli.views.diff_view",
    "cli.fitting": "cli.terminal.fitting",
    "cli.forecast": "cli.commands.forecast",
    "cli.forecast_view": "cli.views.forecast_view",
    "cli.import_": "cli.commands.import_",
    "cli.inputs": "cli.params.inputs",
    "cli.job_options": "cli.params.job_options",
    "cli.job_table": "cli.views.job_table",
    "cli.job_view": "cli.views.job_view",
    "cli.jobs": "cli.commands.jobs",
    "cli.logs": "cli.commands.logs",
    "cli.mode": "cli.commands.mode",
    "cli.names": "cli.params.names",
    "cli.options": "cli.params.options",
    "cli.output": "cli.terminal.output",
    "cli.project": "cli.commands.project",
    "cli.project_view": "cli.views.project_view",
    "cli.queue": "cli.commands.queue",
    "cli.report": "cli.commands.report",
    "cli.routine": "cli.commands.routine",
    "cli.row_names": "cli.terminal.row_names",
    "cli.rule": "cli.commands.rule",
    "cli.simulate": "cli.commands.simulate",
    "cli.start": "cli.commands.start",
    "cli.status": "cli.commands.status",
    "cli.table": "cli.terminal.table",
    "cli.upkeep": "cli.commands.upkeep",
    "cli.variables": "cli.params.variables",
    "cli.wording": "cli.views.wording",
    "engine.client": "service.client",
    "engine.collector": "service.workarounds.collector",
    "engine.doctor": "engine.monitoring.doctor",
    "engine.flights": "engine.supervision.run_control",
    "engine.host": "service.host",
    "engine.instance": "service.wiring",
    "engine.link": "service.link",
    "engine.lock": "service.lock",
    "engine.logs": "service.logs",
    "engine.main_loop": "service.main_loop",
    "engine.notify_command": "service.notify_command",
    "engine.offline": "service.offline",
    "engine.probes": "engine.monitoring.probes",
    "engine.pulse": "engine.monitoring.heartbeat",
    "engine.recovery": "engine.supervision.recovery",
    "engine.reflex": "engine.supervision.instant_freeze",
    "engine.report": "engine.monitoring.report",
    "engine.run_events": "engine.supervision.run_events",
    "engine.server": "service.server",
    "engine.statuses": "engine.monitoring.health",
    "engine.surroundings": "service.machine_bridge",
    "engine.survey": "engine.monitoring.survey",
    "engine.tidying": "engine.monitoring.cleanup",
    "engine.type_table": "service.workarounds.type_table",
    "engine.vigil": "engine.monitoring.presence",
    "engine.works": "engine.supervision.orders",
    "git.tether": "git.process",
    "runs.agent": "runs.execution.agent",
    "runs.baseline": "runs.evidence.memory",
    "runs.bases": "runs.branches.bases",
    "runs.branch": "runs.branches.branch",
    "gui.review.away": "gui.morning.night",
    "gui.review.page": "gui.morning.page",
    "gui.review.action_bar": "gui.reading.action_bar",
    "gui.review.changes_tab": "gui.reading.tabs.changes",
    "gui.review.detail": "gui.reading.screen",
    "gui.review.diff_lines": "gui.diff.lines",
    "gui.review.diff_model": "gui.diff.model",
    "gui.review.diff_painting": "gui.diff.painting",
    "gui.review.diff_view": "gui.diff.view",
    "gui.review.highlighting": "gui.diff.highlighting",
    "gui.review.log_pages": "gui.reading.tabs.log_pages",
    "gui.review.offers": "gui.reading.offers",
    "gui.review.pane": "gui.reading.screen",
    "gui.review.questions": "gui.reading.questions",
    "gui.review.summary": "gui.reading.side",
    "gui.review.tab": "gui.reading.tabs.base",
    "gui.review.text_tabs": "gui.reading.tabs.texts",
    "gui.review.transcript_tab": "gui.reading.tabs.transcript",
    "gui.review.wording": "gui.reading.wording",
    "gui.widgets.cells": "gui.widgets.tables.cells",
    "gui.widgets.table": "gui.widgets.tables.view",
    "gui.widgets.table_model": "gui.widgets.tables.model",
    "runs.briefing": "runs.execution.briefing",
    "runs.checkpoint": "runs.branches.checkpoint",
    "runs.commands": "runs.execution.commands",
    "runs.control": "runs.execution.control",
    "runs.copying": "runs.branches.copying",
    "runs.delivery": "runs.landing.delivery",
    "runs.endings": "runs.execution.endings",
    "runs.handoff": "runs.branches.handoff",
    "runs.keeping": "runs.branches.cleanup",
    "runs.leftovers": "runs.branches.setup_files",
    "runs.lines": "runs.execution.lines",
    "runs.output": "runs.execution.output",
    "runs.preparation": "runs.execution.preparation",
    "runs.recovery": "runs.execution.recovery",
    "runs.repositories": "runs.projects.repositories",
    "runs.run": "runs.execution.run",
    "runs.standings": "runs.landing.standings",
    "runs.suggestions": "runs.projects.suggestions",
    "runs.trial": "runs.projects.trial",
    "system.heap": "service.workarounds.heap",
}

# For a module's old name, the public names that changed in it: old to present.
RENAMED = {
    "engine.collector": {"collecting_here": "collecting_on_this_thread"},
    "engine.lock": {"Tenancy": "HeldFiles"},
    "engine.reflex": {"Reflex": "InstantFreeze"},
    "engine.surroundings": {"Surroundings": "MachineBridge"},
    "engine.vigil": {"Vigil": "PresenceMonitor"},
}


class AliasFinder:
    """A finder and loader for `sys.meta_path`. Both names give the same module object."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        if package != __package__ or old not in MOVED:
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]  # importlib.abc is slow to import

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.partition(".")[2]
        present = import_module(f"{__package__}.{MOVED[old]}")
        for old_name, name in RENAMED.get(old, {}).items():
            setattr(present, old_name, getattr(present, name))
        sys.modules[module.__name__] = present
