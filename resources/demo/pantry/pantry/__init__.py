"""Recipes, and the sums that cooks do on them."""
