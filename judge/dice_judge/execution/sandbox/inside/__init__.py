"""The part of the sandbox that runs in its own interpreter. Standard library only; every import costs."""
