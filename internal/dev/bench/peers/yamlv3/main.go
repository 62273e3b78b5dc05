// Command yamlv3 converts every spec in a folder to JSON with go.yaml.in/yaml/v3
// and encoding/json on one thread, checking nothing.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

func main() {
	specs, err := filepath.Glob(filepath.Join(os.Args[1], "*.zsdl"))
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range specs {
		if err := convert(path, filepath.Join(os.Args[2], filepath.Base(path)+".json")); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func convert(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// Decoding into Go maps would refuse the real specs that repeat a key.
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return err
	}
	compiled, err := json.MarshalIndent(data(root.Content[0]), "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(to, compiled, 0o644)
}

func data(node *yaml.Node) any {
	switch node.Kind {
	case yaml.MappingNode:
		mapping := make(map[string]any, len(node.Content)/2)
		for i := 0; i < len(node.Content); i += 2 {
			mapping[node.Content[i].Value] = data(node.Content[i+1])
		}
		return mapping
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = data(item)
		}
		return list
	case yaml.AliasNode:
		return data(node.Alias)
	}
	var scalar any
	if node.Tag == "!!str" || node.Decode(&scalar) != nil {
		return node.Value
	}
	if number, ok := scalar.(float64); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
		return fmt.Sprint(number) // JSON has no NaN or infinity.
	}
	return scalar
}
