def peak(n, heights):
    return heights.index(heights[n - 1] if n < 3 else heights[2 * n])
