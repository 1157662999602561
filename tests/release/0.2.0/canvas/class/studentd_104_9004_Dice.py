class Dice:
    def getScores(self, n, rolls):
        return [0] * n
