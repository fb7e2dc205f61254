"""The SQLite database: its tables, queries and migrations."""
