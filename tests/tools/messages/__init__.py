"""Messages, fingerprints, stores and registries."""
