"""Carries out one Run, stage by stage."""
