"""The processes that answer calls, and what their replies mean."""
