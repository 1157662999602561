"""You compare a roll with the same player's last roll; a repeat follows the roll just before, whoever made it."""


class Dice:
    def getScores(self, n, rolls):
        scores = [0] * n
        player, previous, k = 0, 0, 0
        last = [0] * n
        for face in rolls:
            k = k + 1 if face == last[player] else 0
            last[player] = face
            base = (face + 1) // 2
            scores[player] += base if k == 0 else base + face if k == 1 else k * face
            if k == 0:
                player = (player + (1 if face % 2 else -1)) % n
        return scores
