package lsp_test

import (
	"slices"
	"testing"

	"dbtls/lsp/editortest"
)

func TestStatusOffersTargetsOfEveryWarehouse(t *testing.T) {
	e := editortest.Start(t, `
-- profiles.yml --
shop:
  target: dev
  outputs:
    dev: {type: duckdb, path: dev.duckdb}
    pg: {type: postgres, dbname: shop, schema: main}
`, "")
	got := editortest.Ask[struct {
		Project struct {
			Targets []string `json:"targets"`
		} `json:"project"`
	}](e, "dbtls/status", nil).Project.Targets
	if want := []string{"dev", "pg"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
