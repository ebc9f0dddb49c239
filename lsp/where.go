package lsp

import (
	"errors"

	"go.lsp.dev/protocol"

	"dbtls/analysis/cited"
	"dbtls/analysis/navigate"
	"dbtls/render/dbt"
	"dbtls/render/source"
)

func init() { onRequest("dbtls/where", where) }

type whereParams struct {
	documentParams
	Text string   `json:"text"`
	In   cited.In `json:"in"`
}

type whereResult struct {
	Origins []origin `json:"origins"`
	Sure    bool     `json:"sure"`
	Notes   []string `json:"notes"`
}

func where(r *request, p *whereParams) (*whereResult, error) {
	query, path := cited.Query{Text: p.Text, In: p.In}, pathOf(p.TextDocument.URI)
	if n, _ := cited.NodeOf(r.view, path); n != nil {
		query.Project, query.Nodes = n.Project, []*dbt.Node{n}
	} else if d := r.view.Document(path); d != nil && d.Project != nil {
		query.Project, query.Nodes = d.Project, d.Project.NodesAt(r.view.Reader, path)
	} else if projects := r.view.Projects(); len(projects) == 1 {
		query.Project = projects[0]
	} else {
		return nil, errors.New("open a file of the dbt project that the error is from")
	}
	a, err := cited.Where(r.view, query)
	if err != nil {
		return nil, err
	}
	return &whereResult{r.origins(a.Origins), a.Sure(), a.Notes}, nil
}

// fromWritten is definition in a file under target. A location cannot carry a doubt, so a message does.
func (r *request) fromWritten(d document, offset int) []navigate.Link {
	a := cited.Definition(r.view, d.Path, offset)
	if a == nil {
		return nil
	}
	if !a.Sure() && r.ctx.Err() == nil {
		r.server.showMessage(protocol.MessageTypeWarning, "The template line is not sure: "+a.Notes[0]+".")
	}
	for _, o := range a.Origins {
		if r.location(o.At) != nil {
			return []navigate.Link{{From: source.Span{Start: offset, End: offset}, To: o.At}}
		}
	}
	return nil
}
