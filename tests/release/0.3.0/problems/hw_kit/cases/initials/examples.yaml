format: 1
cases:
- id: initials-1
  args: {name: ada king}
  expected: ak
- id: initials-2
  why: The shortest input.
  args: {name: ''}
  expected: ''
