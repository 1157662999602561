"""Internal. A problem as data: its files, value types, reference and generated inputs."""
