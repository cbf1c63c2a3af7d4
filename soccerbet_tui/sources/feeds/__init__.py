"""The services that are downloaded from."""
