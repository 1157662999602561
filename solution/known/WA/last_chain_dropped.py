"""The repeats of a chain that ends the game are never scored."""


class Dice:
    def getScores(self, n, rolls):
        scores = [0] * n
        player, previous, k = 0, 0, 0
        rolls = list(rolls)
        while len(rolls) > 1 and rolls[-1] == rolls[-2]:
            rolls.pop()
        for face in rolls:
            k = k + 1 if face == previous else 0
            previous = face
            base = (face + 1) // 2
            scores[player] += base if k == 0 else base + face if k == 1 else k * face
            if k == 0:
                player = (player + (1 if face % 2 else -1)) % n
        return scores
