"""The Scheduler, its command handlers, recovery, and its thread and socket."""
