# A typing test. words[i] was shown and typed[i] was typed. A word earns the share of its letters that stand in
# the right place, less `penalty` for each letter typed beyond its end, and never less than 0.
# Return the mean over all words.
format: 1
class: Typist
method: accuracy
params:
  - name: words
    type: String[]
    length: [1, 20]
    item_length: [1, 12]
    alphabet: abcdefghijklmnopqrstuvwxyz
  - name: typed
    type: String[]
    length: [1, 20]
    item_length: [0, 15]
    alphabet: "abcdefghijklmnopqrstuvwxyz 0123456789"
  - name: penalty
    type: double
    range: [0, 1]
returns: double
limits: {seconds: 2, megabytes: 256}
groups: {examples: 1, generated: 3}
