# The statement's five examples, with the statement's own answers.
cases:
  - id: walkthrough
    why: The statement's worked example.
    args: {iNumberOfPlayers: 5, dieRolls: [3, 4, 4, 4, 4, 6, 6, 2, 1, 5, 5]}
    expected: [39, 2, 0, 1, 13]
  - id: example-2
    why: The worked example with a chain that is one roll shorter.
    args: {iNumberOfPlayers: 5, dieRolls: [3, 4, 4, 4, 6, 6, 2, 1, 5, 5]}
    expected: [27, 2, 0, 1, 13]
  - id: example-3
    why: The statement's three-player game.
    args: {iNumberOfPlayers: 3, dieRolls: [2, 5, 6, 3, 1, 3, 2, 5, 5, 6]}
    expected: [5, 5, 17]
  - id: example-4
    why: Several first repeats and no later one.
    args: {iNumberOfPlayers: 5, dieRolls: [1, 1, 2, 1, 3, 5, 3, 3, 1, 2, 2, 1, 1]}
    expected: [5, 5, 3, 2, 10]
  - id: example-5
    why: Ten players, six of whom never roll.
    args: {iNumberOfPlayers: 10, dieRolls: [5, 3, 5, 6, 5, 2, 2, 1, 6, 3, 6]}
    expected: [3, 2, 12, 10, 0, 0, 0, 0, 0, 0]
