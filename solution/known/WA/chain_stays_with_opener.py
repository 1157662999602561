"""The turn passes at the end of a chain; it should pass after the first roll, so the next player scores the repeats."""


class Dice:
    def getScores(self, n, rolls):
        scores = [0] * n
        player, previous, k = 0, 0, 0
        for i, face in enumerate(rolls):
            k = k + 1 if face == previous else 0
            previous = face
            base = (face + 1) // 2
            scores[player] += base if k == 0 else base + face if k == 1 else k * face
            if i + 1 == len(rolls) or rolls[i + 1] != face:
                player = (player + (1 if face % 2 else -1)) % n
        return scores
