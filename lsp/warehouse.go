package lsp

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"dbtls/analysis/outline"
	"dbtls/analysis/warehouse"
	"dbtls/render/dbt"
)

const previewRowsCommand = "dbtls.previewRows"

func init() {
	onRequest("dbtls/refreshWarehouse", refreshWarehouse)
	onRequest("dbtls/previewRows", previewRows)
	onCodeLenses(rowsLenses)
}

type refreshResult struct {
	Message string `json:"message"`
}

func refreshWarehouse(r *request, params *previewParams) (refreshResult, error) {
	link, d, err := r.warehouse(params)
	if err != nil {
		return refreshResult{}, err
	}
	learned, err := link.RefreshDocument(r.view, d)
	r.learn(learned)
	if err == nil && len(learned.Failed) > 0 {
		err = errors.New(learned.Failed[0].Reason)
	}
	return refreshResult{learned.Summary()}, err
}

type (
	rowsParams struct {
		previewParams
		Limit int `json:"limit"`
	}
	rowsResult struct {
		Title     string      `json:"title"`
		Columns   []string    `json:"columns"`
		Rows      [][]*string `json:"rows"`
		Truncated bool        `json:"truncated"`
	}
)

func previewRows(r *request, params *rowsParams) (*rowsResult, error) {
	link, d, err := r.warehouse(&params.previewParams)
	if err != nil {
		return nil, err
	}
	rows, learned, err := link.Rows(r.view, d, params.Limit)
	r.learn(learned)
	return (*rowsResult)(rows), err
}

// warehouse is the only way from a request to the user's dbt.
func (r *request) warehouse(params *previewParams) (link warehouse.Link, _ warehouse.Document, _ error) {
	if r.settings.untrusted {
		return link, warehouse.Document{}, errors.New("this workspace is not trusted, so dbtls runs no dbt: trust it first")
	}
	d, ok := r.document(params.TextDocument)
	if !ok {
		return link, warehouse.Document{}, fmt.Errorf("there is no file %s", pathOf(params.TextDocument.URI))
	}
	cursor := warehouse.NoCursor
	if params.Position != nil {
		cursor = d.Offset(*params.Position)
	}
	return warehouse.Link{Bridge: r.server.bridge, Program: r.dbtProgram()},
		warehouse.Document{Path: d.Path, Cursor: cursor, Options: params.Options.Options}, nil
}

// dbtProgram is the user's choice of dbt: an absolute path, a name to find on PATH, or nothing.
func (r *request) dbtProgram() string {
	switch chosen := r.settings.dbtPath; {
	case r.settings.untrusted:
		return ""
	case strings.Contains(filepath.ToSlash(chosen), "/"):
		return r.resolve(chosen)
	default:
		return chosen
	}
}

func (r *request) learn(learned warehouse.Learned) {
	if len(learned.Facts) > 0 {
		r.server.change(func() { r.server.workspace.Learn(learned.Facts) })
	}
}

func rowsLenses(r *request, d document) []protocol.CodeLens {
	if r.settings.untrusted || !r.implements(previewRowsCommand) || !r.hasSQL(d) {
		return nil
	}
	doc := r.view.Document(d.Path)
	if doc.Role != dbt.NodeFile || doc.Project.Config.StandIn {
		return nil
	}
	lenses := []protocol.CodeLens{{Command: command("Rows", previewRowsCommand, r.documentArgument(d))}}
	for _, cte := range outline.CTEs(doc) {
		at, argument := d.Range(cte.At.Span), r.documentArgument(d)
		argument["position"] = at.Start
		lenses = append(lenses, protocol.CodeLens{Range: at, Command: command("Rows of this CTE", previewRowsCommand, argument)})
	}
	return lenses
}
