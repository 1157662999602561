# Rerolls: the same face several times in a row.
cases:
  - id: first-repeat-1
    why: A pair of 1s gains the base value plus the face, and keeps the turn.
    args: {iNumberOfPlayers: 4, dieRolls: [3, 2, 5, 6, 1, 1, 3, 2, 5, 6]}
    expected: [6, 11, 4, 0]
  - id: second-repeat-1
    why: The third 1 in a row is the first to be multiplied.
    args: {iNumberOfPlayers: 10, dieRolls: [3, 2, 5, 1, 1, 1, 3, 2, 5, 6]}
    expected: [5, 2, 9, 4, 0, 0, 0, 0, 0, 0]
  - id: later-repeats-1
    why: The multiplier keeps growing over 7 1s, and ends with the chain.
    args: {iNumberOfPlayers: 3, dieRolls: [3, 2, 1, 1, 1, 1, 1, 1, 1, 3, 2, 5]}
    expected: [3, 28, 1]
  - id: opening-chain-1
    why: The first roll is no repeat, so player 1 passes before the other 1s.
    args: {iNumberOfPlayers: 4, dieRolls: [1, 1, 1, 1, 3, 2, 5, 6, 4, 3]}
    expected: [3, 14, 4, 0]
  - id: closing-chain-1
    why: A chain of 1s that no new face ends still counts.
    args: {iNumberOfPlayers: 5, dieRolls: [3, 2, 5, 6, 4, 3, 1, 1, 1, 1]}
    expected: [8, 11, 0, 0, 2]
  - id: fifty-1s
    why: The longest chain of 1s.
    args: {iNumberOfPlayers: 10, dieRolls: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}
    expected: [1, 1226, 0, 0, 0, 0, 0, 0, 0, 0]
  - id: first-repeat-2
    why: A pair of 2s gains the base value plus the face, and keeps the turn.
    args: {iNumberOfPlayers: 5, dieRolls: [3, 5, 6, 1, 2, 2, 3, 5, 6, 1]}
    expected: [2, 9, 8, 3, 0]
  - id: second-repeat-2
    why: The third 2 in a row is the first to be multiplied.
    args: {iNumberOfPlayers: 9, dieRolls: [3, 5, 6, 2, 2, 2, 3, 5, 6, 1]}
    expected: [11, 8, 6, 0, 0, 0, 0, 0, 0]
  - id: later-repeats-2
    why: The multiplier keeps growing over 8 2s, and ends with the chain.
    args: {iNumberOfPlayers: 4, dieRolls: [3, 5, 2, 2, 2, 2, 2, 2, 2, 2, 3, 5, 6]}
    expected: [2, 62, 4, 3]
  - id: opening-chain-2
    why: The first roll is no repeat, so player 1 passes before the other 2s.
    args: {iNumberOfPlayers: 4, dieRolls: [2, 2, 2, 2, 3, 5, 6, 1, 4, 3]}
    expected: [7, 5, 0, 15]
  - id: closing-chain-2
    why: A chain of 2s that no new face ends still counts.
    args: {iNumberOfPlayers: 5, dieRolls: [3, 5, 6, 1, 4, 3, 2, 2, 2, 2]}
    expected: [2, 19, 6, 0, 0]
  - id: fifty-2s
    why: The longest chain of 2s.
    args: {iNumberOfPlayers: 3, dieRolls: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2]}
    expected: [1, 0, 2451]
  - id: first-repeat-3
    why: A pair of 3s gains the base value plus the face, and keeps the turn.
    args: {iNumberOfPlayers: 6, dieRolls: [2, 5, 6, 1, 3, 3, 2, 5, 6, 1]}
    expected: [10, 9, 0, 0, 0, 4]
  - id: second-repeat-3
    why: The third 3 in a row is the first to be multiplied.
    args: {iNumberOfPlayers: 8, dieRolls: [2, 5, 6, 3, 3, 3, 2, 5, 6, 1]}
    expected: [19, 0, 0, 0, 0, 0, 0, 9]
  - id: later-repeats-3
    why: The multiplier keeps growing over 9 3s, and ends with the chain.
    args: {iNumberOfPlayers: 5, dieRolls: [2, 5, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 5, 6]}
    expected: [6, 114, 0, 0, 3]
  - id: opening-chain-3
    why: The first roll is no repeat, so player 1 passes before the other 3s.
    args: {iNumberOfPlayers: 4, dieRolls: [3, 3, 3, 3, 2, 5, 6, 1, 4, 2]}
    expected: [7, 26, 0, 0]
  - id: closing-chain-3
    why: A chain of 3s that no new face ends still counts.
    args: {iNumberOfPlayers: 5, dieRolls: [2, 5, 6, 1, 4, 2, 3, 3, 3, 3]}
    expected: [6, 0, 0, 2, 25]
  - id: fifty-3s
    why: The longest chain of 3s.
    args: {iNumberOfPlayers: 10, dieRolls: [3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]}
    expected: [2, 3677, 0, 0, 0, 0, 0, 0, 0, 0]
  - id: first-repeat-4
    why: A pair of 4s gains the base value plus the face, and keeps the turn.
    args: {iNumberOfPlayers: 7, dieRolls: [3, 2, 5, 6, 4, 4, 3, 2, 5, 6]}
    expected: [11, 4, 0, 0, 0, 0, 11]
  - id: second-repeat-4
    why: The third 4 in a row is the first to be multiplied.
    args: {iNumberOfPlayers: 7, dieRolls: [3, 2, 5, 4, 4, 4, 3, 2, 5, 6]}
    expected: [24, 7, 0, 0, 0, 0, 0]
  - id: later-repeats-4
    why: The multiplier keeps growing over 10 4s, and ends with the chain.
    args: {iNumberOfPlayers: 6, dieRolls: [3, 2, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 3, 2, 5]}
    expected: [5, 1, 0, 0, 0, 187]
  - id: opening-chain-4
    why: The first roll is no repeat, so player 1 passes before the other 4s.
    args: {iNumberOfPlayers: 4, dieRolls: [4, 4, 4, 4, 3, 2, 5, 6, 1, 3]}
    expected: [8, 0, 0, 32]
  - id: closing-chain-4
    why: A chain of 4s that no new face ends still counts.
    args: {iNumberOfPlayers: 5, dieRolls: [3, 2, 5, 6, 1, 3, 4, 4, 4, 4]}
    expected: [6, 32, 2, 0, 0]
  - id: fifty-4s
    why: The longest chain of 4s.
    args: {iNumberOfPlayers: 3, dieRolls: [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4]}
    expected: [2, 0, 4902]
  - id: first-repeat-5
    why: A pair of 5s gains the base value plus the face, and keeps the turn.
    args: {iNumberOfPlayers: 8, dieRolls: [3, 2, 6, 1, 5, 5, 3, 2, 6, 1]}
    expected: [9, 14, 1, 0, 0, 0, 0, 1]
  - id: second-repeat-5
    why: The third 5 in a row is the first to be multiplied.
    args: {iNumberOfPlayers: 6, dieRolls: [3, 2, 6, 5, 5, 5, 3, 2, 6, 1]}
    expected: [28, 2, 0, 0, 0, 4]
  - id: later-repeats-5
    why: The multiplier keeps growing over 11 5s, and ends with the chain.
    args: {iNumberOfPlayers: 7, dieRolls: [3, 2, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 3, 2, 6]}
    expected: [5, 284, 1, 0, 0, 0, 0]
  - id: opening-chain-5
    why: The first roll is no repeat, so player 1 passes before the other 5s.
    args: {iNumberOfPlayers: 4, dieRolls: [5, 5, 5, 5, 3, 2, 6, 1, 4, 3]}
    expected: [6, 40, 1, 0]
  - id: closing-chain-5
    why: A chain of 5s that no new face ends still counts.
    args: {iNumberOfPlayers: 5, dieRolls: [3, 2, 6, 1, 4, 3, 5, 5, 5, 5]}
    expected: [10, 34, 0, 0, 3]
  - id: fifty-5s
    why: The longest chain of 5s.
    args: {iNumberOfPlayers: 10, dieRolls: [5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5]}
    expected: [3, 6128, 0, 0, 0, 0, 0, 0, 0, 0]
  - id: first-repeat-6
    why: A pair of 6s gains the base value plus the face, and keeps the turn.
    args: {iNumberOfPlayers: 9, dieRolls: [3, 2, 5, 1, 6, 6, 3, 2, 5, 1]}
    expected: [5, 16, 5, 0, 0, 0, 0, 0, 0]
  - id: second-repeat-6
    why: The third 6 in a row is the first to be multiplied.
    args: {iNumberOfPlayers: 5, dieRolls: [3, 2, 5, 6, 6, 6, 3, 2, 5, 1]}
    expected: [31, 6, 0, 0, 0]
  - id: later-repeats-6
    why: The multiplier keeps growing over 12 6s, and ends with the chain.
    args: {iNumberOfPlayers: 8, dieRolls: [3, 2, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 3, 2, 5]}
    expected: [6, 1, 0, 0, 0, 0, 0, 404]
  - id: opening-chain-6
    why: The first roll is no repeat, so player 1 passes before the other 6s.
    args: {iNumberOfPlayers: 4, dieRolls: [6, 6, 6, 6, 3, 2, 5, 1, 4, 3]}
    expected: [7, 2, 0, 44]
  - id: closing-chain-6
    why: A chain of 6s that no new face ends still counts.
    args: {iNumberOfPlayers: 5, dieRolls: [3, 2, 5, 1, 4, 3, 6, 6, 6, 6]}
    expected: [5, 43, 5, 0, 0]
  - id: fifty-6s
    why: The longest chain of 6s, and the highest score there is.
    args: {iNumberOfPlayers: 3, dieRolls: [6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6]}
    expected: [3, 0, 7353]
  - id: pairs-back-to-back
    why: Each pair is a first repeat again.
    args: {iNumberOfPlayers: 4, dieRolls: [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]}
    expected: [24, 21, 0, 0]
  - id: triples-back-to-back
    why: Each chain counts its repeats from the start.
    args: {iNumberOfPlayers: 6, dieRolls: [6, 6, 6, 5, 5, 5, 4, 4, 4, 3, 3, 3, 2, 2, 2, 1, 1, 1]}
    expected: [39, 0, 0, 0, 0, 48]
  - id: chains-same-direction
    why: Back-to-back chains that all pass right.
    args: {iNumberOfPlayers: 3, dieRolls: [1, 1, 1, 1, 3, 3, 3, 3, 5, 5, 5, 5]}
    expected: [34, 9, 23]
  - id: same-face-returns
    why: One other roll between two chains of a face resets the count.
    args: {iNumberOfPlayers: 5, dieRolls: [4, 4, 4, 4, 1, 4, 4, 4, 4, 3]}
    expected: [4, 0, 0, 0, 55]
  - id: same-base-no-chain
    why: Faces that share a base value are no repeats.
    args: {iNumberOfPlayers: 5, dieRolls: [1, 2, 1, 2, 3, 4, 3, 4, 5, 6, 5, 6]}
    expected: [12, 12, 0, 0, 0]
  - id: own-last-roll-no-chain
    why: Rolling your own previous face again is no repeat.
    args: {iNumberOfPlayers: 3, dieRolls: [1, 2, 1, 2, 1, 2, 1, 2, 1, 2]}
    expected: [5, 5, 0]
  - id: first-equals-last
    why: The last roll is not before the first.
    args: {iNumberOfPlayers: 6, dieRolls: [5, 1, 2, 3, 4, 6, 1, 2, 3, 5]}
    expected: [6, 10, 3, 0, 0, 0]
  - id: long-then-pair
    why: A long chain leaves nothing behind for the pair after it.
    args: {iNumberOfPlayers: 7, dieRolls: [5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 2, 2, 3, 6, 6, 1]}
    expected: [18, 2182, 0, 0, 0, 0, 0]
  - id: two-long-chains
    why: Two chains of 25 fill the game.
    args: {iNumberOfPlayers: 8, dieRolls: [3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6]}
    expected: [1805, 905, 0, 0, 0, 0, 0, 0]
  - id: chain-49-then-new
    why: The turn stays put through a chain of 49.
    args: {iNumberOfPlayers: 9, dieRolls: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 5]}
    expected: [1, 0, 0, 0, 0, 0, 0, 0, 2356]
  - id: new-then-chain-49
    why: A chain of 49 that starts on the second roll.
    args: {iNumberOfPlayers: 4, dieRolls: [1, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6]}
    expected: [7060, 3, 0, 0]
  - id: twenty-five-pairs
    why: As many chains as a game can hold.
    args: {iNumberOfPlayers: 10, dieRolls: [1, 1, 3, 3, 5, 5, 2, 2, 4, 4, 6, 6, 1, 1, 5, 5, 1, 1, 3, 3, 5, 5, 2, 2, 4, 4, 6, 6, 1, 1, 5, 5, 1, 1, 3, 3, 5, 5, 2, 2, 4, 4, 6, 6, 1, 1, 5, 5, 1, 1]}
    expected: [11, 18, 32, 27, 32, 27, 22, 11, 0, 0]
