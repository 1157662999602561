"""A submission as source text. Whatever is done to it, its lines keep their numbers."""
