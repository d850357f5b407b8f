"""Reader schemas, compatibility, inference, and avro-schema."""
