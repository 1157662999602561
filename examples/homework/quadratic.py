"""A right but slow answer to `span`. It is model-written."""


def span(numbers):
    if not numbers:
        raise ValueError("there are no numbers")
    least = [one for one in numbers if one == min(numbers)]
    return least[0], max(numbers)
