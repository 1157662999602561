"""Passing right from the last player goes to player 2; it should go to player 1."""


class Dice:
    def getScores(self, n, rolls):
        scores = [0] * n
        player, previous, k = 0, 0, 0
        for face in rolls:
            k = k + 1 if face == previous else 0
            previous = face
            base = (face + 1) // 2
            scores[player] += base if k == 0 else base + face if k == 1 else k * face
            if k == 0:
                player = (player - 1) % n if face % 2 == 0 else player + 1 if player < n - 1 else 1
        return scores
