"""Avro IDL, protocols and JSON Schema as sources of schemas, and the printers of `show`."""
