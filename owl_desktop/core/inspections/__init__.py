"""Inspections: work that is no attempt at a Job. Some have an Agent, which only reads.

A kind of Inspection is a record in `records`, a rule in `due` if it starts by itself, a function in
`runs/inspections` that does the work, and one in `results` that applies what it found.
"""
