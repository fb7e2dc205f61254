"""Runs the Scheduler as a process: its thread, socket, lock and log, and the clients of them."""
