# This prints the greatest sum of one or more neighbours in a list. It is model-written, and has one bug.
input()
best = current = 0
for number in map(int, input().split()):
    current = max(number, current + number)
    best = max(best, current)
print(best)
