format: 1
late_penalty: 10
form_penalty: 20
