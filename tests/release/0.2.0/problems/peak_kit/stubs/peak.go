package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

func peak(n int, heights []int) int {
	return 0
}

var inputReader = bufio.NewReader(os.Stdin)
var inputLine string
var inputWords []string

func readLine() string {
	line, _ := inputReader.ReadString('\n')
	return strings.TrimRight(line, "\r\n")
}

func toInteger(word string) int64 {
	number, _ := strconv.ParseInt(word, 10, 64)
	return number
}

func toFloat(word string) float64 {
	number, _ := strconv.ParseFloat(word, 64)
	return number
}

func main() {
	outputWriter := bufio.NewWriter(os.Stdout)
	defer outputWriter.Flush()
	inputLine = readLine()
	inputWords = strings.Fields(inputLine)
	n := int(toInteger(inputWords[0]))
	inputLine = readLine()
	inputWords = strings.Fields(inputLine)
	heightsLength := int(toInteger(inputWords[0]))
	inputLine = readLine()
	inputWords = strings.Fields(inputLine)
	heights := make([]int, heightsLength)
	for at := range heights {
		heights[at] = int(toInteger(inputWords[at]))
	}
	answer := peak(n, heights)
	fmt.Fprint(outputWriter, answer, "\n")
}
