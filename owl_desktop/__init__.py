"""Owl runs coding agents on queued Jobs while their user is away."""

import sys

from owl_desktop.aliases import AliasFinder

__version__ = "0.1.0"

sys.meta_path.append(AliasFinder())
