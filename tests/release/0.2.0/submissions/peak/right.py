def peak(n, heights):
    return max(range(n), key=lambda index: (heights[index], index))
