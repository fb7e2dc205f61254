"""Rehearsing and landing Jobs, and taking that back, for any page that offers it."""
