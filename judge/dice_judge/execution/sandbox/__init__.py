"""Internal. Runs one command under limits and reports facts about it."""
