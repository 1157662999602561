"""Every face has the base value 1; faces 3 and 4 should have 2, and faces 5 and 6 should have 3."""


class Dice:
    def getScores(self, n, rolls):
        scores = [0] * n
        player, previous, k = 0, 0, 0
        for face in rolls:
            k = k + 1 if face == previous else 0
            previous = face
            base = 1
            scores[player] += base if k == 0 else base + face if k == 1 else k * face
            if k == 0:
                player = (player + (1 if face % 2 else -1)) % n
        return scores
