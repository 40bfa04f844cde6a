package checklist

import (
	"regexp"

	"pi-goal/internal/text"
)

// This file measures how alike two plans are.

// Words counts how often each word occurs in a plan.
type Words map[string]int

var word = regexp.MustCompile(`[\pL\pN]+`)

// CountWords counts the words of a plan. It leaves out the marks of progress, such as [x].
func CountWords(content []byte) Words {
	plan, _ := text.Decode(content)
	words := Words{}
	for _, found := range word.FindAllString(progressMark.ReplaceAllString(plan, ""), -1) {
		words[found]++
	}
	return words
}

// Likeness returns the share of the longer plan's words that the other has too, from 0 to 1.
func (w Words) Likeness(other Words) float64 {
	var shared, length, otherLength int
	for found, count := range w {
		shared += min(count, other[found])
		length += count
	}
	for _, count := range other {
		otherLength += count
	}
	return float64(shared) / float64(max(length, otherLength, 1))
}
