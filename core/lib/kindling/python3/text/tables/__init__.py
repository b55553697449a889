"""Made by scripts/unicode_tables.py, which describes the formats."""
