#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int peak(int n, int* heights, int heightsCount) {
    return 0;
}

char* inputLine;
char** inputWords;
int inputWordCount;

char* readLine(void) {
    size_t length = 0, room = 64;
    char* line = malloc(room);
    for (int letter; (letter = getchar()) != EOF && letter != '\n';) {
        if (length + 1 == room) line = realloc(line, room *= 2);
        line[length++] = letter;
    }
    line[length] = 0;
    return line;
}

void splitLine(char* line) {
    inputLine = line;
    inputWords = malloc((strlen(line) + 1) * sizeof *inputWords);
    inputWordCount = 0;
    char* copy = strcpy(malloc(strlen(line) + 1), line);
    for (char* word = strtok(copy, " "); word; word = strtok(NULL, " ")) inputWords[inputWordCount++] = word;
}

int main(void) {
    splitLine(readLine());
    int n = atoi(inputWords[0]);
    splitLine(readLine());
    int heightsLength = atoi(inputWords[0]);
    splitLine(readLine());
    int heightsCount = heightsLength;
    int* heights = calloc(heightsCount + 1, sizeof(int));
    for (int at = 0; at < heightsCount; at++) heights[at] = atoi(inputWords[at]);
    int answer = peak(n, heights, heightsCount);
    printf("%d", answer);
    printf("\n");
    return 0;
}
