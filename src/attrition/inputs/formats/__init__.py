"""Opens files, sheets and database tables as headers and rows. Start at `files`."""
