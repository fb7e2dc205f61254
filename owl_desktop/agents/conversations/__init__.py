"""The conversations that the coding tools record, and the skill that hands one over."""
