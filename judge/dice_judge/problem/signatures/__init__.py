"""What a submission must offer, and the forms in which its inputs and answers travel."""
