"""Which Jobs may land together, in what order, and what a rehearsal of that showed."""
