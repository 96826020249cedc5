"""Statistics on exported records, and the report."""
