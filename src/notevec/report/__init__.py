"""The report, and tables for papers."""
