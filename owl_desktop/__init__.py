"""Owl runs coding agents on queued Jobs while their user is away."""

__version__ = "0.1.0"
