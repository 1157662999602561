cases:
  - id: one-slip
    why: Three of four letters, and a perfect word.
    args: {words: [dice, roll], typed: [dise, roll], penalty: 0.25}
    expected: 0.875
  - id: never-below-zero
    why: Three extra letters cost more than the word earns.
    args: {words: [no], typed: [nooop], penalty: 0.5}
    expected: 0
  - id: text-stays-text
    why: The declared type decides, so `on` and `007` are Strings here.
    args: {words: [on, spy], typed: [on, 007], penalty: 0}
    expected: 0.5
  - id: nothing-typed
    args: {words: [a], typed: [""], penalty: 1}
