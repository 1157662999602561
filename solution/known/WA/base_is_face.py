"""You use the face itself as its base value; it should be 1 for faces 1 and 2, 2 for 3 and 4, 3 for 5 and 6."""


class Dice:
    def getScores(self, n, rolls):
        scores = [0] * n
        player, previous, k = 0, 0, 0
        for face in rolls:
            k = k + 1 if face == previous else 0
            previous = face
            base = face
            scores[player] += base if k == 0 else base + face if k == 1 else k * face
            if k == 0:
                player = (player + (1 if face % 2 else -1)) % n
        return scores
