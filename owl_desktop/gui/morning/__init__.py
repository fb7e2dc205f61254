"""The Review page: an overview of the night, from which the ready Jobs land."""
