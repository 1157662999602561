cases:
  - id: regression-b2b23dce
    why: A submission failed on this input.
    args: {iNumberOfPlayers: 3, dieRolls: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}
    expected: [1, 46, 0]
