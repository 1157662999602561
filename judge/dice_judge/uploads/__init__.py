"""Internal. Reads folders and zips, and finds the submission among one student's files."""
