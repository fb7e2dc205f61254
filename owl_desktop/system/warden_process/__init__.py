"""The small process that stands between Owl and a Run's commands on Linux and macOS.

Every Run waits for it to start, so this package imports as little as it can, and nothing else of
Owl's. Its standard input is a pipe of freeze and thaw switches, which closes when Owl dies. Its
standard output is a socket that brings orders and takes reports.
"""
