// Package platformtest runs zsdl on each interpreter and platform that the docs name.
// Its tests have the build tag `platforms`; `make test-platforms` installs what they need.
package platformtest
