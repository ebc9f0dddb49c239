package macros_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"dbtls/render/adapter/macros"
)

// installation is dbt with an adapter "lake", whose parent is "pond", in a site-packages folder.
func installation(site string) string {
	return strings.ReplaceAll(`-- SITE/dbt_core-1.9.2.dist-info/METADATA --
-- SITE/dbt/include/global_project/dbt_project.yml --
name: dbt
-- SITE/dbt/include/global_project/macros/a/core.sql --
core
-- SITE/dbt/adapters/lake/__init__.py --
Plugin = AdapterPlugin(dependencies=["pond"])
-- SITE/dbt/include/lake/dbt_project.yml --
name: dbt_lake
-- SITE/dbt/include/lake/macros/lake.sql --
lake
-- SITE/dbt/include/pond/dbt_project.yml --
name: pond_macros
macro-paths: [sql]
-- SITE/dbt/include/pond/sql/pond.sql --
pond
`, "SITE", site)
}

const manifest = `-- project/target/manifest.json --
{"metadata": {"dbt_version": "1.8.0", "adapter_type": "lake", "project_name": "shop"}, "nodes": {"model.shop.a": {}}, "macros": {
  "macro.shop.mine": {"name": "lake__mine", "original_file_path": "macros/mine.sql", "macro_sql": "mine"},
  "macro.dbt_lake.lake__a": {"name": "lake__a", "original_file_path": "macros\\a.sql", "macro_sql": "lake"},
  "macro.dbt_pond.pond__a": {"name": "pond__a", "original_file_path": "macros/a.sql", "macro_sql": "pond"},
  "macro.dbt.a": {"name": "a", "original_file_path": "macros/a.sql", "macro_sql": "core"},
  "macro.dbt_utils.star": {"name": "star", "original_file_path": "macros/star.sql", "macro_sql": "star"}}}
`

func TestFind(t *testing.T) {
	const (
		site      = "/lib/python3.12/site-packages"
		installed = "installation 1.9.2 [pond] dbt_lake:lake pond_macros:pond dbt:core"
		builtIn   = "built-in 1.11.7 []"
	)
	for name, c := range map[string]struct{ archive, variable, want string }{
		"beside the project":    {installation("project/.venv"+site) + "-- project/.venv/pyvenv.cfg --\n" + manifest, "", installed},
		"above the project":     {installation("venv"+site) + "-- venv/pyvenv.cfg --\n", "", installed},
		"active":                {installation("e" + site), "VIRTUAL_ENV=ROOT/e", installed},
		"active on Windows":     {installation("e/Lib/site-packages"), "CONDA_PREFIX=ROOT/e", installed},
		"behind a script":       {installation("tool"+site) + "-- bin/dbt --\n#!ROOT/tool/bin/python\n", "PATH=ROOT/bin", installed},
		"behind a pyenv shim":   {installation("p/versions/3.12.1"+site) + "-- p/shims/dbt --\n-- .python-version --\n3.12\n", "PATH=ROOT/p/shims", installed},
		"editable":              {installation("src") + "-- e" + site + "/dbt.pth --\nROOT/src\n-- src/dbt/version.py --\n__version__ = '1.9.2'\n", "VIRTUAL_ENV=ROOT/e", installed},
		"without the adapter":   {strings.ReplaceAll(installation("e"+site), "lake", "sea"), "VIRTUAL_ENV=ROOT/e", builtIn},
		"manifest":              {manifest, "", "manifest 1.8.0 [pond] dbt_lake:lake dbt_pond:pond dbt:core"},
		"another's manifest":    {strings.Replace(manifest, `"lake"`, `"sea"`, 1), "", builtIn},
		"half-written manifest": {manifest[:400], "", builtIn},
		"nothing":               {"", "", builtIn},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			if err := txtar.Write(txtar.Parse([]byte(strings.ReplaceAll(c.archive, "ROOT", root))), root); err != nil {
				t.Fatal(err)
			}
			getenv := func(key string) string {
				if setting, ok := strings.CutPrefix(c.variable, key+"="); ok {
					return strings.ReplaceAll(setting, "ROOT", root)
				}
				return ""
			}
			set := macros.Find(filepath.Join(root, "project"), "target", "lake", nil, getenv)
			got := fmt.Sprint(set.Origin, " ", set.DbtVersion, " ", set.Parents)
			for _, p := range set.Packages {
				if set.Origin != macros.BuiltIn {
					got += " " + p.Name + ":" + strings.TrimSpace(p.Files[0].Text)
				}
			}
			if got != c.want || set.NoAdapter != (c.want == builtIn) {
				t.Errorf("got %q with NoAdapter %v, want %q", got, set.NoAdapter, c.want)
			}
		})
	}
}
