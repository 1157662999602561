# This tries every start and every end, so it is slow but surely right.
count = int(input())
numbers = list(map(int, input().split()))
print(max(sum(numbers[start:end]) for start in range(count) for end in range(start + 1, count + 1)))
