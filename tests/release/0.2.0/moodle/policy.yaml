format: 1
slips: {skips_last: 30}
late_penalty: 10
