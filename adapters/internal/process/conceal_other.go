//go:build !linux

package process

func conceal() {}
