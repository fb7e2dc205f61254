"""Merges accepted work or opens its pull request, and notices what was merged by hand."""
