# The smallest and largest games, and players who never roll.
cases:
  - id: shortest-3-players
    why: Ten rolls with every face and no repeat.
    args: {iNumberOfPlayers: 3, dieRolls: [1, 3, 5, 2, 4, 6, 1, 5, 3, 6]}
    expected: [6, 8, 7]
  - id: longest-3-players
    why: Fifty mixed rolls; the last one scores too.
    args: {iNumberOfPlayers: 3, dieRolls: [3, 1, 4, 4, 2, 6, 5, 5, 5, 1, 3, 6, 2, 2, 3, 1, 4, 4, 2, 6, 5, 5, 5, 1, 3, 6, 2, 2, 3, 1, 4, 4, 2, 6, 5, 5, 5, 1, 3, 6, 2, 2, 3, 1, 4, 4, 2, 6, 5, 5]}
    expected: [94, 41, 29]
  - id: shortest-one-chain-3
    why: Ten rolls that are all one chain.
    args: {iNumberOfPlayers: 3, dieRolls: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2]}
    expected: [1, 0, 91]
  - id: shortest-10-players
    why: Ten rolls with every face and no repeat.
    args: {iNumberOfPlayers: 10, dieRolls: [1, 3, 5, 2, 4, 6, 1, 5, 3, 6]}
    expected: [2, 8, 7, 4, 0, 0, 0, 0, 0, 0]
  - id: longest-10-players
    why: Fifty mixed rolls; the last one scores too.
    args: {iNumberOfPlayers: 10, dieRolls: [3, 1, 4, 4, 2, 6, 5, 5, 5, 1, 3, 6, 2, 2, 3, 1, 4, 4, 2, 6, 5, 5, 5, 1, 3, 6, 2, 2, 3, 1, 4, 4, 2, 6, 5, 5, 5, 1, 3, 6, 2, 2, 3, 1, 4, 4, 2, 6, 5, 5]}
    expected: [94, 41, 17, 0, 0, 0, 0, 0, 0, 12]
  - id: shortest-one-chain-10
    why: Ten rolls that are all one chain.
    args: {iNumberOfPlayers: 10, dieRolls: [5, 5, 5, 5, 5, 5, 5, 5, 5, 5]}
    expected: [3, 228, 0, 0, 0, 0, 0, 0, 0, 0]
  - id: lowest-total
    why: Ten rolls worth one point each.
    args: {iNumberOfPlayers: 4, dieRolls: [2, 1, 2, 1, 2, 1, 2, 1, 2, 1]}
    expected: [5, 0, 0, 5]
  - id: highest-without-repeat
    why: Fifty rolls worth three points each.
    args: {iNumberOfPlayers: 6, dieRolls: [5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6]}
    expected: [75, 75, 0, 0, 0, 0]
  - id: only-two-roll
    why: Players 3 to 10 never roll and have 0.
    args: {iNumberOfPlayers: 10, dieRolls: [3, 4, 5, 6, 1, 2, 3, 4, 5, 6]}
    expected: [11, 11, 0, 0, 0, 0, 0, 0, 0, 0]
  - id: idle-in-the-middle
    why: Only both ends of the row ever roll.
    args: {iNumberOfPlayers: 9, dieRolls: [2, 2, 5, 3, 1, 4, 6, 4, 5, 5, 1]}
    expected: [14, 4, 2, 0, 0, 0, 0, 0, 9]
  - id: last-player-idle
    why: The last player never rolls, and still has a score.
    args: {iNumberOfPlayers: 3, dieRolls: [3, 2, 5, 4, 1, 6, 3, 4, 5, 2]}
    expected: [11, 9, 0]
  - id: each-rolls-once
    why: Ten players and ten passes to the right.
    args: {iNumberOfPlayers: 10, dieRolls: [1, 3, 1, 5, 3, 5, 1, 3, 5, 3]}
    expected: [1, 2, 1, 3, 2, 3, 1, 2, 3, 2]
  - id: forty-nine-rolls
    why: One roll short of the longest game.
    args: {iNumberOfPlayers: 8, dieRolls: [6, 6, 1, 3, 5, 2, 4, 4, 4, 1, 6, 6, 1, 3, 5, 2, 4, 4, 4, 1, 6, 6, 1, 3, 5, 2, 4, 4, 4, 1, 6, 6, 1, 3, 5, 2, 4, 4, 4, 1, 6, 6, 1, 3, 5, 2, 4, 4, 4]}
    expected: [30, 35, 36, 36, 25, 6, 1, 10]
