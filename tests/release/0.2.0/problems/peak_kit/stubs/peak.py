def peak(n, heights):
    return 0
