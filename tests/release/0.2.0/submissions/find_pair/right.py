def find_pair(numbers: list[int], target: int) -> list[int]:
    places: dict[int, int] = {}
    for index, number in enumerate(numbers):
        if target - number in places:
            return [places[target - number], index]
        places[number] = index
    return []
