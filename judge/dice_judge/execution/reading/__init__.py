"""Source text: its outline, and what can be read from that in any language."""
