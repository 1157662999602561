public class Solution
{
    public int peak(int n, int[] heights)
    {
        return 0;
    }
}
