// Package platformtest installs zsdl as users do, and runs it on each interpreter and platform that the docs name.
// Its tests have the build tag `platforms`; `make test-platforms` installs what they need.
package platformtest
