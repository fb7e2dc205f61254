import pickle
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec

from owl_desktop.aliases import MOVED, RENAMED


def test_an_old_name_gives_the_module_itself_and_leaves_it_its_own_name():
    for old, present in MOVED.items():
        assert find_spec(f"owl_desktop.{old}")
        module = import_module(f"owl_desktop.{old}")
        assert module is import_module(f"owl_desktop.{present}"), old
        assert module.__name__ == module.__spec__.name == f"owl_desktop.{present}"


def test_a_pickle_finds_a_renamed_class_or_function_by_its_old_names():
    for old, names in RENAMED.items():
        present = import_module(f"owl_desktop.{MOVED[old]}")
        for old_name, name in names.items():
            pickled = f"cowl_desktop.{old}\n{old_name}\n.".encode()
            assert pickle.loads(pickled) is getattr(present, name)


def test_each_form_of_import_takes_an_old_name_in_a_new_process():
    program = """
from importlib.util import find_spec
assert find_spec("owl_desktop.engine.logs") and not find_spec("owl_desktop.engine.never_was")
from owl_desktop.engine.lock import Tenancy
from owl_desktop.engine import client
import owl_desktop.system.heap
import owl_desktop.cli.table as table
assert client is owl_desktop.service.client and table is owl_desktop.cli.terminal.table
assert owl_desktop.system.heap is owl_desktop.service.workarounds.heap
assert Tenancy is owl_desktop.service.lock.HeldFiles
"""
    subprocess.run([sys.executable, "-W", "error", "-c", program], check=True)
