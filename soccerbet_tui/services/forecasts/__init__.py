"""Running the models on stored matches, and caching what they say."""
