"""From source to something that runs: toolchains, compilers' messages, and the code that the judge writes."""
