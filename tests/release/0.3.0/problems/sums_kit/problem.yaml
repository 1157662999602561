problem_format_version: 2025-09
name: sums
limits:
  time_limit: 1.0
  memory: 256
  output: 8
