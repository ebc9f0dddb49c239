package complete

import "dbtls/analysis/columns/assist"

// columns offers the columns, aliases and CTEs that fit the cursor. Unlike the other lists, it needs a render.
func (c *completion) columns(path string) {
	span, found := assist.Complete(c.view, path, c.offset)
	if len(found) == 0 {
		return
	}
	c.replace(span)
	for _, column := range found {
		c.offerNext(column.Label, expected, func() Item {
			item := Item{Label: column.Text, Kind: Field, Detail: column.Detail}
			if column.IsTable {
				item.Kind = Namespace
			}
			item.Doc.Paragraphs(column.Description)
			return item
		})
	}
}
