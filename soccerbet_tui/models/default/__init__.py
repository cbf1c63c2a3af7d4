"""`blend`, and the `market` and `ratings` models that it pools."""
