"""Internal. Takes in a class download and grades it."""
