"""proto2avro and avro2proto."""
