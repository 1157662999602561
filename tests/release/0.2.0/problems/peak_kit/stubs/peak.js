function peak(n, heights) {
  return 0;
}
