"""The ways to run a submission: as a call, or as a whole program."""
