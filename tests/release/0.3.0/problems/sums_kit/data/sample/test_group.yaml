output_validator_args: []
