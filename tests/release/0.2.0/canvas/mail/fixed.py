"""The reference solution: play the game one roll at a time."""


class Dice:
    def getScores(self, iNumberOfPlayers: int, dieRolls: list[int]) -> list[int]:
        """Every player's final score, player 1 first."""
        scores = [0] * iNumberOfPlayers
        player = 0
        previous = None
        repeats = 0  # how many rolls directly before this one showed the same face
        for face in dieRolls:
            repeats = repeats + 1 if face == previous else 0
            previous = face
            base = (face + 1) // 2
            if repeats == 0:
                scores[player] += base
                step = 1 if face % 2 == 1 else -1  # odd passes right, even passes left
                player = (player + step) % iNumberOfPlayers
            elif repeats == 1:
                scores[player] += base + face
            else:
                scores[player] += repeats * face
        return scores
