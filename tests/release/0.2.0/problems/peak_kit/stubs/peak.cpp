#include <string>
#include <vector>
using namespace std;

int peak(int n, vector<int> heights) {
    return {};
}
