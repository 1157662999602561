// A model-written sample that is wrong on purpose.
#include <vector>
using namespace std;

class Dice {
public:
    vector<int> getScores(int iNumberOfPlayers, vector<int> dieRolls) {
        vector<int> scores(iNumberOfPlayers);
        int player = 0, previous = 0, repeats = 0;
        for (int face : dieRolls) {
            repeats = face == previous ? repeats + 1 : 0;
            previous = face;
            int base = (face + 1) / 2;
            if (repeats == 0) {
                scores[player] += base;
                player = (player + (face % 2 == 1 ? 1 : iNumberOfPlayers - 1)) % iNumberOfPlayers;
            } else if (repeats == 1) {
                scores[player] += base + face;
            } else {
                scores[player] += min(repeats, 5) * face;
            }
        }
        return scores;
    }
};
