class Typist:
    def accuracy(self, words: list[str], typed: list[str], penalty: float) -> float:
        total = 0.0
        for word, attempt in zip(words, typed, strict=True):
            right = sum(shown == hit for shown, hit in zip(word, attempt, strict=False))
            extra = max(0, len(attempt) - len(word))
            total += max(0.0, right / len(word) - penalty * extra)
        return total / len(words)
