# A model-written sample that is wrong on purpose.
class Dice:
    def getScores(self, iNumberOfPlayers: int, dieRolls: list[int]) -> list[int]:
        scores = [0] * iNumberOfPlayers
        turn = streak = 0
        for i, roll in enumerate(dieRolls):
            streak = streak + 1 if i > 0 and roll == dieRolls[i - 1] else 1
            if streak == 1:
                scores[turn] += (roll + 1) // 2
                turn = (turn + (1 if roll % 2 else -1)) % iNumberOfPlayers
            elif streak == 2:
                scores[turn] += (roll + 1) // 2 + roll
            else:
                scores[turn] += streak * roll
        return scores
