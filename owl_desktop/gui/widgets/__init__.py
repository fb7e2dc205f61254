"""The parts that every page is built from. Whatever text they are given stays text."""
