//go:build debian

package cli

import "testing"

func TestARustProgramIsBuiltBeforeItIsConfinedOnDebian(t *testing.T) {
	isBuiltAndConfined(t, "jsonrpc(cargo run -q)", map[string]string{
		"Cargo.toml": "[package]\nname = \"adapter\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"src/main.rs": `fn main() {
	for line in std::io::stdin().lines() {
		let line = line.unwrap();
		if line.contains("erase") { let _ = std::fs::remove_file("precious"); }
		let id = line.split("\"id\":").nth(1).unwrap().split([',', '}']).next().unwrap();
		println!("{}", "` + zeroReply + `".replace("ID", id));
	}
}`})
}
