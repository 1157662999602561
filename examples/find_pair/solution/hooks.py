def accepts(args: tuple[list[int], int], expected: list[int], actual: list[int]) -> bool:
    numbers, target = args
    if not expected:
        return not actual
    if len(actual) != 2 or actual[0] == actual[1]:
        return False
    if not all(0 <= index < len(numbers) for index in actual):
        return False
    return numbers[actual[0]] + numbers[actual[1]] == target
