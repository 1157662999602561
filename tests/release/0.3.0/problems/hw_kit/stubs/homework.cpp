#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>
using namespace std;

// The smallest and the largest number.
// For ValueError, throw invalid_argument.
pair<int, int> span(vector<int> numbers) {
    return {};
}

// The first letter of each word.
string initials(string name) {
    return {};
}
