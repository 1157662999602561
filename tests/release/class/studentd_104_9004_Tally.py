class Tally(
