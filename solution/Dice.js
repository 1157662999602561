// The JavaScript baseline: the reference, line for line.
class Dice {
    getScores(iNumberOfPlayers, dieRolls) {
        const scores = new Array(iNumberOfPlayers).fill(0);
        let player = 0, previous = 0, repeats = 0;
        for (const face of dieRolls) {
            repeats = face === previous ? repeats + 1 : 0;
            previous = face;
            const base = (face + 1) >> 1;
            if (repeats === 0) {
                scores[player] += base;
                player = (player + (face % 2 === 1 ? 1 : iNumberOfPlayers - 1)) % iNumberOfPlayers;
            } else if (repeats === 1) {
                scores[player] += base + face;
            } else {
                scores[player] += repeats * face;
            }
        }
        return scores;
    }
}
