package lsp

import (
	"cmp"

	"go.lsp.dev/protocol"

	"dbtls/analysis/lineage"
)

const showLineage = "dbtls.showLineage"

func init() {
	onRequest("dbtls/lineage", lineageGraph)
	onCodeLenses(func(r *request, d document) []protocol.CodeLens {
		if !r.implements(showLineage) || lineage.Focus(r.view, d.Path) == "" {
			return nil
		}
		return []protocol.CodeLens{{Command: command("Lineage", showLineage, r.documentArgument(d))}}
	})
}

type (
	lineageParams struct {
		documentParams
		Node  string `json:"node"`
		Depth *int   `json:"depth"`
		Limit int    `json:"limit"`
	}
	lineageResult struct {
		Focus     string        `json:"focus"`
		Nodes     []lineageNode `json:"nodes"`
		Edges     []lineageEdge `json:"edges"`
		Truncated bool          `json:"truncated"`
	}
	lineageNode struct {
		ID           string             `json:"id"`
		Name         string             `json:"name"`
		Kind         string             `json:"kind"`
		Package      string             `json:"package"`
		Materialized string             `json:"materialized"`
		Location     *protocol.Location `json:"location,omitzero"`
		Distance     int                `json:"distance"`
		MoreParents  int                `json:"moreParents"`
		MoreChildren int                `json:"moreChildren"`
	}
	lineageEdge struct {
		From string `json:"from"`
		To   string `json:"to"`
	}
)

func lineageGraph(r *request, p *lineageParams) (*lineageResult, error) {
	path := pathOf(p.TextDocument.URI)
	focus := cmp.Or(p.Node, lineage.Focus(r.view, path))
	g := lineage.Around(r.view, path, focus, *cmp.Or(p.Depth, new(2)), cmp.Or(p.Limit, 200))
	if g == nil {
		return nil, nil
	}
	return &lineageResult{
		Focus:     focus,
		Truncated: g.Truncated,
		Edges:     each(g.Edges, func(e lineage.Edge) lineageEdge { return lineageEdge(e) }),
		Nodes: each(g.Nodes, func(n lineage.Node) lineageNode {
			return lineageNode{n.ID, n.Name, n.Kind, n.Package, n.Materialized, r.location(n.At), n.Distance, n.MoreParents, n.MoreChildren}
		}),
	}, nil
}
