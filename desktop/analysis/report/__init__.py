"""The HTML report: `aggregation` reads sessions, `report_data` analyses and `page` renders."""
