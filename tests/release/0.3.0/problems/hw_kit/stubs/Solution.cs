using System;
using System.Collections.Generic;

public class Solution
{
    // The smallest and the largest number.
    // For ValueError, throw ArgumentException.
    public (int, int) span(List<int> numbers)
    {
        throw new NotImplementedException();
    }

    // The first letter of each word.
    public string initials(string name)
    {
        return "";
    }
}
