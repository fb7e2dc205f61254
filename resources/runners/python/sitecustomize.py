"""Adds Owl's plugin to pytest, if this process ever imports pytest.

Every Python that a check starts runs this, so it imports little and keeps to old syntax.
"""

import os
import sys

HERE = os.path.dirname(__file__)


class PytestFinder:
    def find_spec(self, name, path=None, target=None):
        if name != "_pytest.config":
            return None
        from importlib.util import find_spec

        # A new list, since the import system is in the middle of the old one.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        spec = find_spec(name)
        if spec and hasattr(spec.loader, "exec_module"):
            execute = spec.loader.exec_module

            def execute_and_add_plugin(module):
                execute(module)
                if module.__name__ == name:
                    add_plugin(module)

            spec.loader.exec_module = execute_and_add_plugin
        return spec


def add_plugin(config):
    from importlib.util import module_from_spec, spec_from_file_location

    try:
        spec = spec_from_file_location("owl_pytest", os.path.join(HERE, "owl_pytest.py"))
        plugin = module_from_spec(spec)
        spec.loader.exec_module(plugin)
        config.default_plugins += (spec.name,)
        sys.modules[spec.name] = plugin
    except Exception:
        pass  # with a pytest that Owl does not know, the check runs without a report


def run_the_hidden_sitecustomize():
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    finally:
        # Python ignores the ImportError if there is none.
        sys.modules.setdefault("sitecustomize", this)


sys.path[:] = [entry for entry in sys.path if entry != HERE]
if sys.version_info >= (3, 6) and os.environ.get("OWL_RESULTS"):
    sys.meta_path.insert(0, PytestFinder())
run_the_hidden_sitecustomize()
