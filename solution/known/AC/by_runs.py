"""A second solution that works another way: one run of equal faces at a time, in closed form."""

from itertools import groupby

BASE_VALUE = {1: 1, 2: 1, 3: 2, 4: 2, 5: 3, 6: 3}


class Dice:
    def getScores(self, iNumberOfPlayers: int, dieRolls: list[int]) -> list[int]:
        scores = [0] * iNumberOfPlayers
        position = 0  # rights minus lefts so far
        for face, run in groupby(dieRolls):
            length = len(list(run))
            scores[position % iNumberOfPlayers] += BASE_VALUE[face]
            position += 1 if face in (1, 3, 5) else -1
            if length > 1:
                # The next player scores all the repeats: the base value, and 1 + 2 + ... times the face.
                scores[position % iNumberOfPlayers] += BASE_VALUE[face] + face * length * (length - 1) // 2
        return scores
