"""Internal. Turns a source file into a confined process that answers calls."""
