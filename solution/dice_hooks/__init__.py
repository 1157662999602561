"""All that `hooks.py` offers the judge: games to play, their walkthrough, and the diagnosis of a wrong answer."""
