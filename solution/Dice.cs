// The C# baseline: the reference, line for line.
public class Dice {
    public int[] getScores(int iNumberOfPlayers, int[] dieRolls) {
        int[] scores = new int[iNumberOfPlayers];
        int player = 0, previous = 0, repeats = 0;
        foreach (int face in dieRolls) {
            repeats = face == previous ? repeats + 1 : 0;
            previous = face;
            int baseValue = (face + 1) / 2;
            if (repeats == 0) {
                scores[player] += baseValue;
                player = (player + (face % 2 == 1 ? 1 : iNumberOfPlayers - 1)) % iNumberOfPlayers;
            } else if (repeats == 1) {
                scores[player] += baseValue + face;
            } else {
                scores[player] += repeats * face;
            }
        }
        return scores;
    }
}
