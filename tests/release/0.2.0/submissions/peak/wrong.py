def peak(n, heights):
    return max(range(max(1, n - 1)), key=heights.__getitem__)
