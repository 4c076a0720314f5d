"""Terminal tables, and HTML reports: one file each, with no script and nothing fetched."""
