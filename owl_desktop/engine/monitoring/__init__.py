"""Watches what changes outside Owl: the user's presence, Accounts, Projects and branches."""
