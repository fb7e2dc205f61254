"""The formats in which people keep their tasks, each read into a `TaskList`."""
