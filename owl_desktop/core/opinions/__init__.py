"""A second opinion: what a reviewing Agent makes of a Job's work, and what follows from that.

The user knows a `Point` as a finding. In the code that word is for Owl's own evidence.
"""
