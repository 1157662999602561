"""Internal. One renderer a format. Each treats a submission's text as untrusted."""
