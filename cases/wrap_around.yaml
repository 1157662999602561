# The turn going round the ring.
cases:
  - id: right-3-players
    why: Only odd faces, so the turn wraps from player 3 to player 1.
    args: {iNumberOfPlayers: 3, dieRolls: [1, 3, 5, 3, 1, 3, 5, 3, 1, 3]}
    expected: [8, 5, 6]
  - id: left-3-players
    why: Only even faces, so the turn wraps from player 1 to player 3, and later again.
    args: {iNumberOfPlayers: 3, dieRolls: [2, 4, 6, 4, 2, 4, 6, 4, 2, 4]}
    expected: [8, 6, 5]
  - id: right-4-players
    why: Only odd faces, so the turn wraps from player 4 to player 1.
    args: {iNumberOfPlayers: 4, dieRolls: [1, 3, 5, 3, 1, 3, 5, 3, 1, 3]}
    expected: [3, 6, 6, 4]
  - id: left-4-players
    why: Only even faces, so the turn wraps from player 1 to player 4, and later again.
    args: {iNumberOfPlayers: 4, dieRolls: [2, 4, 6, 4, 2, 4, 6, 4, 2, 4]}
    expected: [3, 4, 6, 6]
  - id: right-5-players
    why: Only odd faces, so the turn wraps from player 5 to player 1.
    args: {iNumberOfPlayers: 5, dieRolls: [1, 3, 5, 3, 1, 3, 5, 3, 1, 3]}
    expected: [3, 5, 5, 3, 3]
  - id: left-5-players
    why: Only even faces, so the turn wraps from player 1 to player 5, and later again.
    args: {iNumberOfPlayers: 5, dieRolls: [2, 4, 6, 4, 2, 4, 6, 4, 2, 4]}
    expected: [3, 3, 3, 5, 5]
  - id: right-6-players
    why: Only odd faces, so the turn wraps from player 6 to player 1.
    args: {iNumberOfPlayers: 6, dieRolls: [1, 3, 5, 3, 1, 3, 5, 3, 1, 3]}
    expected: [4, 4, 4, 4, 1, 2]
  - id: left-6-players
    why: Only even faces, so the turn wraps from player 1 to player 6, and later again.
    args: {iNumberOfPlayers: 6, dieRolls: [2, 4, 6, 4, 2, 4, 6, 4, 2, 4]}
    expected: [4, 2, 1, 4, 4, 4]
  - id: right-7-players
    why: Only odd faces, so the turn wraps from player 7 to player 1.
    args: {iNumberOfPlayers: 7, dieRolls: [1, 3, 5, 3, 1, 3, 5, 3, 1, 3]}
    expected: [3, 3, 5, 2, 1, 2, 3]
  - id: left-7-players
    why: Only even faces, so the turn wraps from player 1 to player 7, and later again.
    args: {iNumberOfPlayers: 7, dieRolls: [2, 4, 6, 4, 2, 4, 6, 4, 2, 4]}
    expected: [3, 3, 2, 1, 2, 5, 3]
  - id: right-8-players
    why: Only odd faces, so the turn wraps from player 8 to player 1.
    args: {iNumberOfPlayers: 8, dieRolls: [1, 3, 5, 3, 1, 3, 5, 3, 1, 3, 5]}
    expected: [2, 4, 6, 2, 1, 2, 3, 2]
  - id: left-8-players
    why: Only even faces, so the turn wraps from player 1 to player 8, and later again.
    args: {iNumberOfPlayers: 8, dieRolls: [2, 4, 6, 4, 2, 4, 6, 4, 2, 4, 6]}
    expected: [2, 2, 3, 2, 1, 2, 6, 4]
  - id: right-9-players
    why: Only odd faces, so the turn wraps from player 9 to player 1.
    args: {iNumberOfPlayers: 9, dieRolls: [1, 3, 5, 3, 1, 3, 5, 3, 1, 3, 5, 3]}
    expected: [3, 5, 5, 2, 1, 2, 3, 2, 1]
  - id: left-9-players
    why: Only even faces, so the turn wraps from player 1 to player 9, and later again.
    args: {iNumberOfPlayers: 9, dieRolls: [2, 4, 6, 4, 2, 4, 6, 4, 2, 4, 6, 4]}
    expected: [3, 1, 2, 3, 2, 1, 2, 5, 5]
  - id: right-10-players
    why: Only odd faces, so the turn wraps from player 10 to player 1.
    args: {iNumberOfPlayers: 10, dieRolls: [1, 3, 5, 3, 1, 3, 5, 3, 1, 3, 5, 3, 1]}
    expected: [4, 4, 4, 2, 1, 2, 3, 2, 1, 2]
  - id: left-10-players
    why: Only even faces, so the turn wraps from player 1 to player 10, and later again.
    args: {iNumberOfPlayers: 10, dieRolls: [2, 4, 6, 4, 2, 4, 6, 4, 2, 4, 6, 4, 2]}
    expected: [4, 2, 1, 2, 3, 2, 1, 2, 4, 4]
  - id: laps-right-3-players
    why: Fifty passes to the right make several laps.
    args: {iNumberOfPlayers: 3, dieRolls: [1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3]}
    expected: [29, 32, 29]
  - id: laps-left-3-players
    why: Fifty passes to the left make several laps.
    args: {iNumberOfPlayers: 3, dieRolls: [2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4]}
    expected: [29, 29, 32]
  - id: laps-right-7-players
    why: Fifty passes to the right make several laps.
    args: {iNumberOfPlayers: 7, dieRolls: [1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3]}
    expected: [14, 13, 13, 11, 14, 12, 13]
  - id: laps-left-7-players
    why: Fifty passes to the left make several laps.
    args: {iNumberOfPlayers: 7, dieRolls: [2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4]}
    expected: [14, 13, 12, 14, 11, 13, 13]
  - id: laps-right-10-players
    why: Fifty passes to the right make several laps.
    args: {iNumberOfPlayers: 10, dieRolls: [1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3, 1, 5, 3, 1, 3]}
    expected: [5, 15, 10, 5, 10, 5, 15, 10, 5, 10]
  - id: laps-left-10-players
    why: Fifty passes to the left make several laps.
    args: {iNumberOfPlayers: 10, dieRolls: [2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4, 2, 6, 4, 2, 4]}
    expected: [5, 10, 5, 10, 15, 5, 10, 5, 10, 15]
  - id: seam-3-players
    why: The turn crosses between player 1 and the last player on every roll.
    args: {iNumberOfPlayers: 3, dieRolls: [2, 1, 4, 3, 6, 5, 2, 5, 4, 1]}
    expected: [9, 0, 10]
  - id: chain-after-left-wrap-3
    why: The roll that wraps left opens a chain, which the last player scores.
    args: {iNumberOfPlayers: 3, dieRolls: [4, 4, 4, 4, 1, 3, 5, 2, 4, 6]}
    expected: [7, 5, 28]
  - id: chain-after-right-wrap-3
    why: The roll that wraps right opens a chain, which player 1 scores.
    args: {iNumberOfPlayers: 3, dieRolls: [2, 5, 5, 5, 5, 3, 1, 6, 4, 2]}
    expected: [37, 3, 6]
  - id: seam-10-players
    why: The turn crosses between player 1 and the last player on every roll.
    args: {iNumberOfPlayers: 10, dieRolls: [2, 1, 4, 3, 6, 5, 2, 5, 4, 1]}
    expected: [9, 0, 0, 0, 0, 0, 0, 0, 0, 10]
  - id: chain-after-left-wrap-10
    why: The roll that wraps left opens a chain, which the last player scores.
    args: {iNumberOfPlayers: 10, dieRolls: [4, 4, 4, 4, 1, 3, 5, 2, 4, 6]}
    expected: [7, 5, 1, 0, 0, 0, 0, 0, 0, 27]
  - id: chain-after-right-wrap-10
    why: The roll that wraps right opens a chain, which player 1 scores.
    args: {iNumberOfPlayers: 10, dieRolls: [2, 5, 5, 5, 5, 3, 1, 6, 4, 2]}
    expected: [37, 3, 3, 0, 0, 0, 0, 0, 0, 3]
  - id: there-and-back-3
    why: Two laps to the right, then two to the left.
    args: {iNumberOfPlayers: 3, dieRolls: [1, 3, 5, 1, 3, 5, 2, 4, 6, 2, 4, 6]}
    expected: [4, 10, 10]
  - id: there-and-back-10
    why: Two laps to the left, then two to the right.
    args: {iNumberOfPlayers: 10, dieRolls: [2, 4, 6, 2, 4, 6, 2, 4, 6, 2, 4, 6, 2, 4, 6, 2, 4, 6, 2, 4, 6, 1, 3, 5, 1, 3, 5, 1, 3, 5, 1, 3, 5, 1, 3, 5, 1, 3, 5, 1, 3, 5, 1]}
    expected: [12, 7, 7, 10, 7, 7, 10, 7, 7, 11]
