"""--fields and --where, and what people see at a terminal."""
