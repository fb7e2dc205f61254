"""Owl's rules, as pure functions over frozen records: no Qt, SQL, clock or I/O.

Times are seconds since the epoch and durations are seconds, both as floats.
"""
