package spelling_test

import (
	"strings"
	"testing"

	"dbtls/analysis/spelling"
)

func TestClosest(t *testing.T) {
	names := strings.Fields("customers orders order_items sales_2023 sales_2024 id größe day_1")
	for _, c := range []struct {
		name, want string
		sure       bool
	}{
		{"custmers", "customers", true},
		{"odrers", "orders", true},
		{"ORDERS", "orders", true},
		{"grösse", "größe", false},
		{"sales_2025", "sales_2023 sales_2024", false},
		{"day_2", "day_1", false},
		{"is", "", false},
		{"invoices", "", false},
		{"", "", false},
	} {
		if got, sure := spelling.Closest(c.name, names); strings.Join(got, " ") != c.want || sure != c.sure {
			t.Errorf("Closest(%q) = %q, %t; want %q, %t", c.name, got, sure, c.want, c.sure)
		}
	}
}
