package columns

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dbtls/render/snapshot"
	"dbtls/render/source"
)

type catalogKey struct{}

func (t Table) catalogFile(r *snapshot.Reader) *source.File {
	return r.Read(filepath.Join(t.project().Config.TargetDir, "catalog.json"))
}

// catalogued returns the columns that the table had when `dbt docs generate` last ran.
func (t Table) catalogued(r *snapshot.Reader) []Column {
	f := t.catalogFile(r)
	if f == nil {
		return nil
	}
	columns := source.Derive(f, catalogKey{}, func() map[string][]Column { return readCatalog(f.Text) })[t.id()]
	return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return t.isField(c.Name) })
}

// readCatalog returns columns by unique_id. A file that dbt has only half written has none.
func readCatalog(text string) map[string][]Column {
	type column struct {
		Name  string `json:"name"`
		Type  string `json:"type"`
		Index int    `json:"index"`
	}
	type tables map[string]struct {
		Columns map[string]column `json:"columns"`
	}
	var catalog struct {
		Nodes   tables `json:"nodes"`
		Sources tables `json:"sources"`
	}
	if json.Unmarshal([]byte(text), &catalog, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	all := map[string][]Column{}
	for _, section := range []tables{catalog.Nodes, catalog.Sources} {
		for id, table := range section {
			for key, c := range table.Columns {
				c.Name = cmp.Or(c.Name, key)
				table.Columns[key] = c
			}
			inOrder := func(a, b column) int { return cmp.Or(cmp.Compare(a.Index, b.Index), cmp.Compare(a.Name, b.Name)) }
			for _, c := range slices.SortedFunc(maps.Values(table.Columns), inOrder) {
				all[id] = append(all[id], Column{c.Name, c.Type})
			}
		}
	}
	return all
}

// editedSinceCatalog reports whether a node's file has unsaved changes, or was saved after the catalog.
// A snapshot keeps no times, but the answer changes only with the text of one of the two files.
func (t Table) editedSinceCatalog(r *snapshot.Reader) bool {
	catalog := t.catalogFile(r)
	if catalog == nil {
		return false
	}
	f := r.Read(t.Node.Path)
	own, ownErr := os.Stat(t.Node.Path)
	built, builtErr := os.Stat(catalog.Path)
	return f == nil || ownErr != nil || builtErr != nil || own.ModTime().After(built.ModTime()) || r.Snapshot().IsUnsaved(f)
}
