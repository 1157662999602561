def validate(n, heights):
    return None if any(heights) else "some height must be above 0"


def generate(rng):
    while True:
        n = rng.randint(1, 30)
        yield n, [rng.randint(1, 2) for _ in range(n)]


def accepts(args, expected, actual):
    n, heights = args
    return 0 <= actual < n and heights[actual] == heights[expected]
