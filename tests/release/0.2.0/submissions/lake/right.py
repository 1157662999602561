class Lake:
    def area(self, grid: list[list[int]], row: int, column: int) -> int:
        lake = set()
        waiting = [(row, column)]
        while waiting:
            y, x = waiting.pop()
            is_water = 0 <= y < len(grid) and 0 <= x < len(grid[y]) and grid[y][x] == 1
            if is_water and (y, x) not in lake:
                lake.add((y, x))
                waiting += [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
        return len(lake)
