"""Problems whose cases are test files."""
