"""Why a confined command ended. These are plain strings, since importing `enum` would slow every start."""

EXIT = "exit"  # It ended by itself.
CLOSED = "closed"  # The judge was done with it.
CPU = "cpu"
WALL = "wall"
MEMORY = "memory"
OUTPUT = "output"
DISK = "disk"
PROCESSES = "processes"
PROTOCOL = "protocol"  # It wrote more replies than it had requests, or half of one.
RENEWED = "renewed"  # The judge wants it started anew. No ending has this cause.

RENEW = b"\0"  # To ask for that, the judge sends this while no reply is owed.
