format: 1
name: homework
generated: 500  # So many inputs are drawn from the bounds below. Make them what the statement promises.
groups: {examples: 1, generated: 3}
# languages: [python]
# forbid: [sorted, sort]
functions:
  - function: span
    weight: 1
    params:
      - {name: numbers, type: 'list[int]', length: [0, 10], range: [-20, 20]}
    returns: 'tuple[int, int]'
    raises: [ValueError]
    about: |2
      The smallest and the largest number.

      >>> span([3, 1, 2])
      (1, 3)
      >>> span([])
      Traceback (most recent call last):
      ValueError: empty

  - function: initials
    weight: 1
    params:
      - {name: name, type: str, length: [0, 40], alphabet: 'abcdefghijklmnopqrstuvwxyz ', often: [ada king]}
    returns: str
    about: |2
      The first letter of each word.

      >>> initials("ada king")
      'ak'
