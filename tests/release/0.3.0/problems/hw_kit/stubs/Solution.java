import java.util.*;

public class Solution {
    // The smallest and the largest number.
    // For ValueError, throw IllegalArgumentException.
    public List<Integer> span(List<Integer> numbers) {
        return null;
    }

    // The first letter of each word.
    public String initials(String name) {
        return "";
    }
}
