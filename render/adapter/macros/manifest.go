package macros

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dbtls/render/source"
)

// manifest is the part of manifest.json that tells of macros.
type manifest struct {
	metadata struct {
		DbtVersion  string `json:"dbt_version"`
		AdapterType string `json:"adapter_type"`
		ProjectName string `json:"project_name"`
	}
	// packages are in the order in which they first appear.
	packages []string
	macros   map[string][]manifestMacro
}

type manifestMacro struct {
	Name string `json:"name"`
	Path string `json:"original_file_path"`
	SQL  string `json:"macro_sql"`
}

// fromManifest reads the macros from a manifest, or returns nil if it is missing, broken or another adapter's.
func fromManifest(file, adapterType string, parents []string) *Set {
	f, _ := openRegular(file)
	if f == nil {
		return nil
	}
	defer f.Close()
	m := readManifest(f, adapterType)
	if m == nil {
		return nil
	}
	set := &Set{Origin: Manifest, Where: file, DbtVersion: cmp.Or(m.metadata.DbtVersion, builtInVersion), Parents: parents}
	if len(parents) == 0 {
		set.Parents = m.parents()
	}
	names := []string{m.packageOf(adapterType)}
	for _, parent := range set.Parents {
		if name := m.packageOf(parent); name != "" {
			names = append(names, name)
		}
	}
	for _, name := range append(names, corePackage) {
		p := m.files(name)
		if len(p.Files) == 0 {
			return nil
		}
		set.Packages = append(set.Packages, p)
	}
	return set
}

// readManifest streams up to the end of the macros, and stops at once for another adapter's manifest.
func readManifest(r io.Reader, adapterType string) *manifest {
	d := jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	m := &manifest{macros: map[string][]manifestMacro{}}
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for m.metadata.AdapterType == "" || len(m.packages) == 0 {
		section, err := d.ReadToken()
		if err != nil || section.Kind() != '"' {
			return nil
		}
		switch section.String() {
		case "metadata":
			if err = json.UnmarshalDecode(d, &m.metadata); m.metadata.AdapterType != adapterType {
				return nil
			}
		case "macros":
			err = eachMember(d, func(id string) error { return m.readMacro(d, id) })
		case "nodes", "sources": // whole members are skipped faster than tokens, and keep the buffer small
			err = eachMember(d, func(string) error { return skip(d) })
		default:
			err = d.SkipValue()
		}
		if err != nil {
			return nil
		}
	}
	return m
}

// eachMember reads an object. The function must read the value of the member that it is given.
func eachMember(d *jsontext.Decoder, read func(name string) error) error {
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	_, err := d.ReadToken()
	for err == nil {
		var name jsontext.Token
		if name, err = d.ReadToken(); err != nil || name.Kind() == '}' {
			break
		}
		err = read(name.String())
	}
	return err
}

func skip(d *jsontext.Decoder) error {
	_, err := d.ReadValue()
	return err
}

func (m *manifest) readMacro(d *jsontext.Decoder, id string) error {
	name, _, _ := strings.Cut(strings.TrimPrefix(id, "macro."), ".")
	var macro manifestMacro
	if err := json.UnmarshalDecode(d, &macro); err != nil {
		return err
	}
	if m.macros[name] == nil {
		m.packages = append(m.packages, name)
	}
	m.macros[name] = append(m.macros[name], macro)
	return nil
}

// adapterPackages lists the packages that came with adapters. A manifest does not mark them,
// but dbt loads the root project, then the adapter's package and its parents', then its own, then the installed ones.
func (m *manifest) adapterPackages() []string {
	before := m.packages[:max(slices.Index(m.packages, corePackage), 0)]
	return slices.DeleteFunc(slices.Clone(before), func(name string) bool { return name == m.metadata.ProjectName })
}

// packageOf returns the name of an adapter type's package, or "".
func (m *manifest) packageOf(adapterType string) string {
	if usual := "dbt_" + adapterType; m.macros[usual] != nil {
		return usual
	}
	for _, name := range slices.Backward(m.adapterPackages()) {
		if m.implements(name, adapterType) {
			return name
		}
	}
	return ""
}

func (m *manifest) parents() []string {
	var types []string
	packages := m.adapterPackages()
	for _, name := range packages[slices.Index(packages, m.packageOf(m.metadata.AdapterType))+1:] {
		if parent := strings.TrimPrefix(name, "dbt_"); m.implements(name, parent) {
			types = append(types, parent)
		}
	}
	return types
}

func (m *manifest) implements(name, adapterType string) bool {
	return slices.ContainsFunc(m.macros[name], func(macro manifestMacro) bool {
		return strings.HasPrefix(macro.Name, adapterType+"__")
	})
}

// files puts a package's macros back together into the files that they came from.
func (m *manifest) files(name string) Package {
	var paths []string
	texts := map[string][]string{}
	for _, macro := range m.macros[name] {
		if macro.SQL == "" {
			continue
		}
		if texts[macro.Path] == nil {
			paths = append(paths, macro.Path)
		}
		texts[macro.Path] = append(texts[macro.Path], macro.SQL)
	}
	p := Package{Name: name}
	for _, file := range paths {
		shown := path.Join("<manifest>", name, path.Clean("/"+strings.ReplaceAll(file, `\`, "/")))
		p.Files = append(p.Files, source.NewFile(shown, strings.Join(texts[file], "\n\n")+"\n"))
	}
	return p
}
