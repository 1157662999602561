format: 1
class: Dice
method: getScores
params:
  - name: iNumberOfPlayers
    type: int
    range: [3, 10]
  - name: dieRolls
    type: int[]
    length: [10, 50]
    range: [1, 6]
returns: int[]
limits: {seconds: 2, megabytes: 256}
generated: 3200
groups:  # the weight of each file in cases/, and of the generated games
  examples: 10
  wrap_around: 20
  chains: 30
  bounds: 10
  generated: 30
