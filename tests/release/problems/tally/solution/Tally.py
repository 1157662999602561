"""The reference. Its file and its class bear the name that problem.yaml gives."""


class Tally:
    def countAbove(self, numbers: list[int], limit: int) -> int:
        return sum(number > limit for number in numbers)
