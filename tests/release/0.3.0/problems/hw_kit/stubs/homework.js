// The smallest and the largest number.
// For ValueError, throw RangeError.
// (numbers: list[int]) -> tuple[int, int]
function span(numbers) {
  return null;
}

// The first letter of each word.
function initials(name) {
  return "";
}
