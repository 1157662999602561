format: 1
form_penalty: 20
slips: {default: 25, multiplier_too_high: 15}
late_penalty: 10
overrides:
  - {student: "101", grade: 95, why: Shared with a classmate.}
