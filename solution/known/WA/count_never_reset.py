"""Your count of repeats carries over into the next chain; it should start again at every new face."""


class Dice:
    def getScores(self, n, rolls):
        scores = [0] * n
        player, previous, k = 0, 0, 0
        repeats = 0
        for face in rolls:
            repeats += face == previous
            k = repeats if face == previous else 0
            previous = face
            base = (face + 1) // 2
            scores[player] += base if k == 0 else base + face if k == 1 else k * face
            if k == 0:
                player = (player + (1 if face % 2 else -1)) % n
        return scores
