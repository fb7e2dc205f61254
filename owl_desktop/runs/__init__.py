"""One Run from start to end, and the other slow work that the Scheduler sends elsewhere."""
