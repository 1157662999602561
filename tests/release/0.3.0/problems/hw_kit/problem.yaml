format: 1
name: homework
functions:
- generated: 0
  function: span
  params:
  - {name: numbers, type: 'list[int]', length: [0, 10], range: [-20, 20]}
  returns: tuple[int, int]
  raises:
  - ValueError
  about: 'The smallest and the largest number.


    >>> span([3, 1, 2])

    (1, 3)

    >>> span([])

    Traceback (most recent call last):

    ValueError: empty

    '
  groups:
    examples: 1
    generated: 3
  weight: 1
- generated: 0
  function: initials
  params:
  - {name: name, type: str, length: [0, 40], alphabet: 'abcdefghijklmnopqrstuvwxyz ', often: [ada king]}
  returns: str
  about: 'The first letter of each word.


    >>> initials("ada king")

    ''ak''

    '
  groups:
    examples: 1
    generated: 3
  weight: 1
