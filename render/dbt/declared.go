package dbt

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// declarations are what the names of files do not tell about a project's nodes.
// Most edits leave them the same, and then leave the index alone.
type declarations []declaration

// declaration is a snapshot, or a version of a model.
type declaration struct {
	identity
	// stem is the name of the file that holds the version.
	stem string
}

// Same lets the snapshot keep what was derived from equal declarations.
func (d declarations) Same(other declarations) bool { return slices.Equal(d, other) }

func (p *Project) declarations(r *snapshot.Reader) declarations {
	return p.declared.Share(r, func(r *snapshot.Reader) declarations {
		var files []File
		for _, f := range p.Files(r) {
			if f.Role == PropertiesFile || f.Kind == Snapshot {
				files = append(files, f)
			}
		}
		found := make([]declarations, len(files))
		snapshot.Each(r, len(files), func(r *snapshot.Reader, i int) {
			if f := r.Read(files[i].Path); f != nil {
				found[i] = p.declaredIn(r, files[i], f)
			}
		})
		return slices.Concat(found...)
	})
}

type mayDeclareKey struct{}

func (p *Project) declaredIn(r *snapshot.Reader, file File, f *source.File) (found declarations) {
	if file.Role == NodeFile {
		for _, block := range Template(f).Macros {
			if block.Tag == "snapshot" {
				found = append(found, declaration{identity: identity{File: file, Name: block.Name}})
			}
		}
		return found
	}
	// Completing a ref need not wait for YAML that cannot matter to it.
	if !source.Derive(f, mayDeclareKey{}, func() bool {
		return strings.Contains(f.Text, "versions") || strings.Contains(f.Text, "snapshots")
	}) {
		return nil
	}
	root := readProperties(f)
	renderer := p.renderer(r, file.Package, f)
	for _, entry := range root.Get("snapshots").List() {
		if name := project.Text(renderer.Value(entry.Get("name"))); name != "" && entry.Get("relation") != nil {
			file.Kind = Snapshot
			found = append(found, declaration{identity: identity{File: file, Name: name}})
		}
	}
	for _, entry := range root.Get("models").List() {
		name := project.Text(renderer.Value(entry.Get("name")))
		latest := latestVersion(renderer, entry)
		for _, version := range entry.Get("versions").List() {
			if v := scalarVersion(renderer.Value(version.Get("v"))); v != nil {
				stem := cmp.Or(project.Text(renderer.Value(version.Get("defined_in"))), name+"_v"+value.Str(v))
				found = append(found, declaration{identity{File: File{Package: file.Package}, Name: name, version: v, latest: latest,
					spelledVersion: version.Get("v").Text()}, stem})
			}
		}
	}
	return found
}

// scalarVersion returns a version in a form that == compares, or nil.
func scalarVersion(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Int, value.Float:
		return v
	case value.String:
		return value.S(v.Text)
	}
	return nil
}

func latestVersion(renderer *project.Renderer, entry *pyyaml.Node) value.Value {
	latest := scalarVersion(renderer.Value(entry.Get("latest_version")))
	if latest != nil {
		return latest
	}
	for _, version := range entry.Get("versions").List() {
		if v := scalarVersion(renderer.Value(version.Get("v"))); v != nil && (latest == nil || versionLess(value.Str(latest), value.Str(v))) {
			latest = v
		}
	}
	return latest
}

func versionLess(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA == nil && errB == nil {
		return x < y
	}
	return a < b
}

// identities yields the nodes that files and declarations make.
func identities(files []File, declared declarations) iter.Seq[identity] {
	type stemKey struct {
		pkg  *project.Package
		stem string
	}
	versions, plain := map[stemKey]identity{}, map[stemKey]declaration{}
	for _, d := range declared {
		if d.version != nil {
			versions[stemKey{d.Package, d.stem}] = d.identity
			if value.Str(d.version) == value.Str(d.latest) {
				// The latest version may also be in a file without a suffix.
				plain[stemKey{d.Package, d.Name}] = d
			}
		}
	}
	if len(plain) > 0 {
		stems := map[stemKey]bool{}
		for _, f := range files {
			if stem, _ := SplitName(path.Base(f.Rest)); f.Kind == Model {
				stems[stemKey{f.Package, stem}] = true
			}
		}
		for key, d := range plain {
			if _, taken := versions[key]; !taken && !stems[stemKey{d.Package, d.stem}] {
				versions[key] = d.identity
			}
		}
	}
	return func(yield func(identity) bool) {
		for _, f := range files {
			if f.Kind == "" || f.Kind == Snapshot {
				continue
			}
			id := identity{}
			id.Name, _ = SplitName(path.Base(f.Rest))
			if version, ok := versions[stemKey{f.Package, id.Name}]; ok && f.Kind == Model {
				id = version
			}
			if id.File = f; !yield(id) {
				return
			}
		}
		for _, d := range declared {
			if d.version == nil && !yield(d.identity) {
				return
			}
		}
	}
}

func snapshotBlock(f *source.File, name string) *syntax.Macro {
	for _, block := range Template(f).Macros {
		if block.Tag == "snapshot" && block.Name == name {
			return block
		}
	}
	return nil
}
