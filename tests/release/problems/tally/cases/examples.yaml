cases:
  - id: some-above
    why: A number that equals the limit is not above it.
    args: {numbers: [3, 5, 8, 13], limit: 5}
    expected: 2
  - id: empty
    why: Without `expected`, the reference supplies the answer.
    args: {numbers: [], limit: 0}
