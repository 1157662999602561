# A model-written sample that is right.
class Dice:
    def get_scores(self, iNumberOfPlayers: int, dieRolls: list[int]) -> list[int]:
        scores = [0] * iNumberOfPlayers
        turn = streak = 0
        for i, roll in enumerate(dieRolls):
            streak = streak + 1 if i > 0 and roll == dieRolls[i - 1] else 1
            if streak <= 2:
                scores[turn] += (roll + 1) // 2
            scores[turn] += (streak - 1) * roll
            if streak == 1:
                turn = (turn + (1 if roll % 2 else -1)) % iNumberOfPlayers
        return scores
