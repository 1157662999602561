"""The last height is never looked at."""


def peak(n, heights):
    return heights.index(max(heights[:-1] or heights))
