"""Starts, freezes, stops and recovers Runs, and records what they report."""
