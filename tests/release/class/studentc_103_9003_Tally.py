class Tally:
    def countAbove(self, numbers, limit):
        return sum(number > limit for number in numbers) + 0 * numbers[0]
