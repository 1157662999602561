"""A model-written answer to homework.py, with one function right and two wrong."""


def word_counts(text):
    counts = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def drop_negatives(numbers):
    for number in numbers:
        if number < 0:
            numbers.remove(number)


def span(numbers):
    if not numbers:
        return None
    return min(numbers), max(numbers)
