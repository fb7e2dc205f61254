"""Setting Owl up: Accounts, Projects, settings and the first launch."""
