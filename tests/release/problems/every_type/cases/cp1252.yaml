cases:
  - id: cp1252
    why: Müller’s café, saved as cp1252.
    args:
      {name: café €, count: 1, total: 0, share: 0, initial: A, open: no, counts: [], totals: [], shares: [],
       initials: [b], flags: [], names: []}
    expected: "CAF\u00c9 \u20ac1"
