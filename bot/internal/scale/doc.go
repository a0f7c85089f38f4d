// Package scale measures what conversations cost on a real Redis, as they grow in number
// and in age. It has only tests and benchmarks.
package scale
