// Package storetest is the conformance suite that every store passes.
//
// The suite lets time pass by sleeping. That is instant for a store that can run
// in a testing/synctest bubble; for any other the sleeps are short, and no
// assertion depends on the machine being quick.
package storetest

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/internal/contract"
)

const (
	// brief is a period that a test waits out.
	brief = 100 * time.Millisecond
	// long is a period that no test waits out.
	long = time.Hour
	// patience is how long a test waits for something that must happen.
	patience = 30 * time.Second
)

// Backend is a store under test.
type Backend struct {
	// Open returns an empty store that shares nothing with any other.
	Open func(t *testing.T, terms contract.Terms) store.Store
	// Bubble runs each test in a testing/synctest bubble.
	Bubble bool
}

type test struct {
	name string
	run  func(*Fixture)
	// terms that are left zero are long.
	terms contract.Terms
}

// Run checks a backend against the whole contract.
func Run(t *testing.T, backend Backend) {
	for _, test := range slices.Concat(mailTests, leaseTests, commitTests, timerTests, expiryTests,
		recordTests, budgetTests, dataTests, lifecycleTests, propertyTests) {
		if test.terms.Lease == 0 {
			test.terms.Lease = long
		}
		if test.terms.DuplicateWindow == 0 {
			test.terms.DuplicateWindow = long
		}
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			run := func(t *testing.T) { test.run(Use(t, backend.Open(t, test.terms))) }
			if backend.Bubble {
				synctest.Test(t, run)
			} else {
				run(t)
			}
		})
	}
}
