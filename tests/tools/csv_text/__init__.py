"""CSV and TSV, both ways."""
