"""After a first repeat, you go on treating every roll as a repeat; a new face should end the chain."""


class Dice:
    def getScores(self, n, rolls):
        scores = [0] * n
        player, previous, k = 0, 0, 0
        for face in rolls:
            k += face == previous
            previous = face
            base = (face + 1) // 2
            scores[player] += base if k == 0 else base + face if k == 1 else k * face
            if k == 0:
                player = (player + (1 if face % 2 else -1)) % n
        return scores
