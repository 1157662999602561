"""Times an accepted submission against the baseline. docs/speed.md gives the method and its reasons."""
