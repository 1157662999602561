def peak(n, heights):
    return heights.index(max(heights))
