// Package e2e tests the built command under the programs that run it, and against a real API server
// and scheduler. The tests have the build tag e2e; make e2e installs what they need and runs them.
package e2e
