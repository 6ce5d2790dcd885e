// Writes the SDK for a schema with Pulumi's own generators, where the language hosts that carry them are missing.
//
// Usage: generator go|python SCHEMA FOLDER
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func main() {
	if err := write(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func write(language, schemaFile, folder string) error {
	files, err := generate(language, schemaFile)
	if err != nil {
		return err
	}
	for name, content := range files {
		file := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func generate(language, schemaFile string) (map[string][]byte, error) {
	text, err := os.ReadFile(schemaFile)
	if err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	// As `pulumi package add` does: the SDK becomes a module of its own.
	spec.Meta = &schema.MetadataSpec{SupportPack: true}
	pkg, err := schema.ImportSpec(spec, nil, schema.ValidationOptions{})
	if err != nil {
		return nil, err
	}
	switch language {
	case "go":
		return golang.GeneratePackage("pulumi-language-go", pkg, nil)
	case "python":
		return python.GeneratePackage("pulumi-language-python", pkg, nil, nil)
	}
	return nil, fmt.Errorf("no generator for %s", language)
}
