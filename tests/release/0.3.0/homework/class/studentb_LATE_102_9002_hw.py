def span(numbers):
    if len(numbers) == 0:
        raise ValueError
    ordered = numbers
    return ordered[0], ordered[-1]


def initials(name):
    return "".join([word[:1] for word in name.split(" ")])
